halation_layer(render halation_preset halation_still halation_clip)

find_file(HALATION_LABEL_FONT DejaVuSans.ttf REQUIRED DOC "The TrueType font of contact sheets, built into the program"
          PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype fonts)
set_source_files_properties(label.cpp PROPERTIES COMPILE_DEFINITIONS HALATION_LABEL_FONT="${HALATION_LABEL_FONT}")
