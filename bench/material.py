"""The inputs of the benchmarks, each made from one picture when it is first needed."""
import os
import shutil
from functools import cached_property

from measure import HALATION, execute, self_timed

FFMPEG = ["ffmpeg", "-nostdin", "-v", "error", "-y"]
WIDTH, HEIGHT = 1920, 1080


class Material:
    def __init__(self, source, folder, frames):
        self.source, self.folder, self.frames = source, folder, frames
        self.cores = len(os.sched_getaffinity(0))

    def made(self, name, *arguments):
        path = self.folder / name
        if not path.exists():
            execute([*FFMPEG, *arguments, path])
        return path

    def still(self, width=WIDTH, height=HEIGHT):
        """An RGB8 PNG. The source itself serves if it is one, since its compression sets its decoding time."""
        if self.source_format == f"png,{width},{height},rgb24":
            return self.source
        return self.made(f"{width}x{height}.png", "-i", self.source, "-vf", f"scale={width}:{height}:flags=lanczos",
                         "-pix_fmt", "rgb24", "-pred", "mixed", "-frames:v", 1)

    @cached_property
    def source_format(self):
        return execute(["ffprobe", "-v", "error", "-show_entries", "stream=codec_name,width,height,pix_fmt",
                        "-of", "csv=p=0", self.source])[0].strip()

    def changed_still(self):
        return self.made("changed.png", "-i", self.still(), "-vf", "format=rgb24,drawbox=800:400:200:200:red@0.5:fill",
                         "-pix_fmt", "rgb24", "-pred", "mixed")

    def planar_frame(self):
        return self.made("frame.gbrp", "-i", self.still(), "-pix_fmt", "gbrp", "-f", "rawvideo")

    def stills(self, count, width=WIDTH, height=HEIGHT):
        folder = self.folder / f"stills-{count}-{width}"
        if not folder.exists():
            folder.mkdir()
            shutil.copy(self.still(width, height), folder / "0.png")
            for number in range(1, count):
                os.link(folder / "0.png", folder / f"{number}.png")
        return folder

    def clip(self, loops=1):
        """A 1080p60 pan across the picture, so that decoder and encoder have motion to work on."""
        pan = f"loop=-1:1,crop={WIDTH}:{HEIGHT}:'192+190*sin(n/40)':'108+106*cos(n/50)'"
        clip = self.made("pan.mp4", "-framerate", 60, "-i", self.still(2304, 1296), "-vf", f"format=yuv420p,{pan}",
                         "-frames:v", self.frames, "-c:v", "libx264", "-preset", "veryfast", "-crf", 20)
        return self.made(f"pan-{loops}.mp4", "-stream_loop", loops - 1, "-i", clip, "-c", "copy")

    def cube(self):
        """A 17-point LUT that mixes the channels, so that it cannot be reduced to three curves."""
        path = self.folder / "look.cube"
        steps = [step / 16 for step in range(17)]
        entries = [f"{(0.9 * r + 0.1 * g) ** 0.9:.6f} {0.8 * g + 0.2 * b * r:.6f} {(0.7 * b + 0.3 * g) ** 1.2:.6f}"
                   for b in steps for g in steps for r in steps]
        path.write_text("\n".join(["LUT_3D_SIZE 17", *entries, ""]))
        return path

    def empty_output(self):
        """An empty folder, so that no tool pays for replacing the files of another."""
        folder = self.folder / "out"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return folder

    def bench(self, *arguments, frames=None):
        """The time of one frame under `halation bench`."""
        return self_timed([HALATION, "bench", self.still(), "--json", "--frames", frames or self.frames, *arguments])
