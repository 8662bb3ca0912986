#pragma once

#include "kernels/machine.h"

namespace halation {

/// Every form that the machine has. An instruction's code is an index into it.
struct Forms {
  constexpr Forms() {
    for (const Form form :
         {Form::load(false), Form::load(true), Form::store(), Form::load_fixed(), Form::store_fixed(),
          Form::unpack_rgb(), Form::unpack_fixed(), Form::pack_grey(), Form::pack_offset(),
          Form::lookup(false), Form::lookup(true), Form::sample(Sampling::nearest),
          Form::sample(Sampling::bilinear), Form::sample(Sampling::bilinear_repeat)}) {
      all[count++] = form;
    }
    for (const SampleType type : {SampleType::u8, SampleType::u16, SampleType::f32}) {
      for (int channels = 1; channels <= 4; ++channels) {
        all[count++] = Form::unpack(type, channels);
        all[count++] = Form::pack(type, channels);
      }
    }
    for (int op = 0; op <= int(Op::select); ++op) {
      for (int place = 0; place < arity(Op(op)); ++place) {
        for (unsigned scalars = 0; scalars < 1U << arity(Op(op)); ++scalars) {
          if ((scalars >> place & 1) == 0) all[count++] = Form::of(Op(op), place, scalars);
        }
      }
    }
  }

  std::array<Form, 136> all{};
  int count = 0;
};

inline constexpr Forms forms;

}  // namespace halation
