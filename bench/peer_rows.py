"""Halation against the fastest known peer for each kind of work."""
import platform
import sys

from material import FFMPEG, HEIGHT, WIDTH
from measure import HALATION, ROOT, Figure, self_timed, whole_command
from table import Race

KUIPER = ("split=3[a][b][c];[a]rgbashift=rh=19:gh=-19[a1];[b]gblur=sigma=26,colorchannelmixer=rr=2:gg=0:bb=0[b1];"
          "[c]gblur=sigma=4,colorchannelmixer=rr=0:gg=0[c1];[a1][b1]blend=all_mode=addition[d];"
          "[d][c1]blend=all_mode=addition,noise=alls=8:allf=t")
LIMBO = "format=gray,noise=alls=20:allf=t,vignette=dither=0"
PSX = "scale=426:240:flags=area,format=rgb555le,format=gbrp,scale=1920:1080:flags=neighbor"
BLOOM = ("split[a][b];[b]scale=480:270,lutrgb=r=val*val/255:g=val*val/255:b=val*val/255,gblur=sigma=8,"
         "scale=1920:1080:flags=bilinear[c];[a][c]blend=all_mode=addition")
FOLDER_SIZE = 16
X264_ULTRAFAST = ["--codec", "libx264", "--crf", 23, "--encoder-option", "preset=ultrafast",
                  "--pixel-format", "yuv420p"]


def frame_rows(material):
    """One 1080p frame, memory to memory"""

    def ffmpeg(graph):
        def measure():
            looped = [*FFMPEG, "-f", "rawvideo", "-pix_fmt", "gbrp", "-s", f"{WIDTH}x{HEIGHT}",
                      "-stream_loop", material.frames - 1, "-i", material.planar_frame()]
            filtered = whole_command([*looped, "-filter_complex", graph, "-f", "null", "-"])
            bare = whole_command([*looped, "-f", "null", "-"])
            return Figure(filtered.value - bare.value, filtered.peak_mb).per(material.frames)
        return {"FFmpeg": measure}

    def script(peer, name, *arguments, size=(WIDTH, HEIGHT), share=1):
        """`share` is the part of the frames that a slow peer is given."""
        return {peer: lambda: self_timed([sys.executable, ROOT / "bench" / "peers" / name, material.still(*size),
                                          max(2, material.frames // share), *arguments])}

    def row(name, arguments, peers, target):
        return Race(name, lambda: material.bench(*arguments), peers, target)

    llvmpipe = script("llvmpipe", "crt.py", size=(480, 270), share=10)
    return [
        row("kuiper", ["-p", "kuiper"], ffmpeg(KUIPER), 4),
        row("limbo", ["-p", "limbo"], ffmpeg(LIMBO), 8),
        row("psx", ["-p", "psx"], ffmpeg(PSX), 3),
        row("crt", ["-f", "crt:scale=4", "--input-size", "480x270"], llvmpipe, 20),
        row("crt-preset", ["-p", "crt"], llvmpipe, 20),
        row("bloom", ["-f", "bloom"], ffmpeg(BLOOM), 3),
        row("gaussian_blur-2", ["-f", "gaussian_blur:sigma=2"], script("OpenCV", "opencv.py", "gaussian"), 2),
        row("gaussian_blur-8", ["-f", "gaussian_blur:sigma=8"], ffmpeg("gblur=sigma=8"), 4),
        row("gaussian_blur-32", ["-f", "gaussian_blur:sigma=32"], ffmpeg("gblur=sigma=32"), 4),
        row("radial_blur", ["-f", "radial_blur:radius=64:directions=64:steps=32"],
            script("OpenCV", "opencv.py", "radial", share=20), 25),
        # dblur's radius reaches to either side of the pixel.
        row("directional_blur", ["-f", "directional_blur:angle=30:length=32"], ffmpeg("dblur=angle=30:radius=16"), 8),
        row("chromatic_aberration", ["-f", "chromatic_aberration"], ffmpeg("rgbashift=rh=4:bh=-4"), 4),
        row("vignette", ["-f", "vignette"], ffmpeg("format=rgb24,vignette"), 8),
        row("lut", ["-f", f"lut:file={material.cube()}"], ffmpeg(f"lut3d={material.cube()}"), 4),
        row("grain", ["-f", "grain"], ffmpeg("noise=alls=20:allf=t"), 1.5),
    ]


def odiff_program():
    """The native program, which spares the peer the start-up of Node.js."""
    machine = {"x86_64": "x64", "aarch64": "arm64"}[platform.machine()]
    return ROOT / "build" / "peers" / "node_modules" / "@odiff" / f"linux-{machine}" / "odiff"


def command_rows(material):
    """Whole commands"""

    def render(source, output, *arguments):
        return whole_command([HALATION, "render", source, "-o", material.empty_output() / output, *arguments])

    def vips_folder():
        folder = material.stills(FOLDER_SIZE)
        return whole_command(["xargs", f"-P{material.cores}", "-I{}", "vips", "copy", folder / "{}",
                              f"{material.empty_output()}/{{}}[compression=1]"],
                             stdin="\n".join(path.name for path in folder.iterdir())).per(FOLDER_SIZE)

    def size_of(*command):
        output = material.empty_output() / "copy.png"
        peak = whole_command([str(word).replace("OUTPUT", str(output)) for word in command]).peak_mb
        return Figure(output.stat().st_size / 1024, peak, "KB")

    def clip_row(preset, graph):
        def ffmpeg():
            return whole_command([*FFMPEG, "-i", material.clip(), "-filter_complex", graph, "-c:v", "libx264",
                                  "-preset", "ultrafast", "-crf", 23, "-pix_fmt", "yuv420p",
                                  material.empty_output() / "clip.mp4"]).per(material.frames)
        return Race(f"clip-{preset}",
                    lambda: render(material.clip(), "clip.mp4", "-p", preset, *X264_ULTRAFAST).per(material.frames),
                    {"FFmpeg": ffmpeg}, 2)

    def compare(before, after, differ):
        return lambda: whole_command([*before, material.still(), material.changed_still(), *after],
                                     statuses=(differ,))

    return [
        Race("folder-limbo", lambda: render(material.stills(FOLDER_SIZE), "", "-p", "limbo").per(FOLDER_SIZE),
             {"vips copy": vips_folder}, 3),
        Race("png-size", lambda: size_of(HALATION, "render", material.still(), "-o", "OUTPUT"),
             {"vips copy": lambda: size_of("vips", "copy", material.still(), "OUTPUT[compression=1]")}, 1),
        Race("still-kuiper", lambda: render(material.still(), "still.png", "-p", "kuiper"),
             {"vips gaussblur": lambda: whole_command(
                 ["vips", "gaussblur", material.still(), f"{material.empty_output()}/still.png[compression=1]", 8])},
             2),
        clip_row("kuiper", f"format=gbrp,{KUIPER}"),
        clip_row("limbo", LIMBO),
        Race("compare", compare([HALATION, "compare"], [], differ=1),
             {"odiff": compare([odiff_program()], ["--threshold=0"], differ=22),
              "ImageMagick": compare(["compare", "-metric", "AE"], ["null:"], differ=1)}, 2),
    ]
