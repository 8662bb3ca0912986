#include "preset/look.h"
