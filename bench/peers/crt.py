"""usage: crt.py PICTURE FRAMES [OUTPUT]    Runs crt.frag on Mesa's llvmpipe, to four times the picture's size."""
import os
import sys
from pathlib import Path

os.environ.update(PYOPENGL_PLATFORM="osmesa", GALLIUM_DRIVER="llvmpipe")

import numpy as np
from OpenGL import GL, osmesa
from OpenGL.GL import shaders
from PIL import Image

from timing import print_median

picture = Image.open(sys.argv[1]).convert("RGBA")
texels = picture.tobytes()
width, height = 4 * picture.width, 4 * picture.height
screen = np.zeros((height, width, 4), np.uint8)
context = osmesa.OSMesaCreateContextExt(osmesa.OSMESA_RGBA, 0, 0, 0, None)
osmesa.OSMesaMakeCurrent(context, screen, GL.GL_UNSIGNED_BYTE, width, height)

program = shaders.compileProgram(
    shaders.compileShader(Path(__file__).with_suffix(".frag").read_text(), GL.GL_FRAGMENT_SHADER))
GL.glUseProgram(program)
GL.glUniform2f(GL.glGetUniformLocation(program, "output_size"), width, height)
for setting, value in [(GL.GL_TEXTURE_MIN_FILTER, GL.GL_NEAREST), (GL.GL_TEXTURE_MAG_FILTER, GL.GL_NEAREST),
                       (GL.GL_TEXTURE_WRAP_S, GL.GL_CLAMP_TO_EDGE), (GL.GL_TEXTURE_WRAP_T, GL.GL_CLAMP_TO_EDGE)]:
    GL.glTexParameteri(GL.GL_TEXTURE_2D, setting, value)


def draw():
    GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_SRGB8_ALPHA8, *picture.size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, texels)
    GL.glRectf(-1, -1, 1, 1)
    GL.glFinish()


print_median(draw, int(sys.argv[2]))
if len(sys.argv) > 3:
    Image.fromarray(screen[..., :3]).save(sys.argv[3])
