"""Halation on its own: every node and preset, and how time and memory scale."""
import re

from measure import HALATION, ROOT, Failed, Figure, execute, whole_command
from peer_rows import X264_ULTRAFAST
from table import Spread, verdict

DEMO = ROOT / "assets" / "demo"
SAMPLE_LOOKS = {"plain": [], "kuiper": ["-p", "kuiper"], "limbo": ["-p", "limbo"], "psx": ["-p", "psx"],
                "crt": ["-p", "crt"], "bloom": ["-f", "bloom"], "gaussian_blur-8": ["-f", "gaussian_blur:sigma=8"]}


def listed(command):
    """The names that `halation nodes` or `halation presets` lists."""
    return [line.split()[0] for line in execute([HALATION, command])[0].splitlines()]


def with_demo_passes(look):
    """Adds the demo scene's passes that the look reads. Halation names one that it does not, at once."""
    passes = {path.stem: path for path in sorted(DEMO.glob("*.*"))} | {"texture": DEMO / "clouds.png"}
    while True:
        arguments = [*look, *(f"--pass={name}={path}" for name, path in passes.items())]
        try:
            execute([HALATION, "bench", ROOT / "assets" / "demo.png", "--frames", 1, "--input-size", "64x", *arguments])
            return arguments
        except Failed as failure:
            unread = re.search(r"reads no pass '(.*?)'", str(failure))
            if not unread:
                raise
            del passes[unread[1]]


def look_row(material, name, look):
    return Spread(name, {"1080p": lambda: material.bench(*with_demo_passes(look), frames=material.frames // 4 + 2)})


def node_rows(material):
    """Every node, at its defaults"""
    settings = {"lut": f":file={material.cube()}"}
    return [look_row(material, name, ["-f", name + settings.get(name, "")]) for name in listed("nodes")]


def preset_rows(material):
    """Every preset, at its defaults"""
    return [look_row(material, name, ["-p", name]) for name in listed("presets")]


def sample_rows(material, conditions, *judgement):
    """Each sample look under each of `conditions`: further arguments, and the share of the frames to run."""
    def measurement(look, arguments, share=1):
        return lambda: material.bench(*look, *arguments, frames=max(3, material.frames // share))
    return [Spread(name, {label: measurement(look, *condition) for label, condition in conditions.items()}, *judgement)
            for name, look in SAMPLE_LOOKS.items()]


def size_rows(material):
    """Sizes: 8K has 16 times the pixels of 1080p"""
    return sample_rows(material, {"320x240": (["--input-size", "320x240"],), "1080p": ([], 2),
                                  "8K": (["--input-size", "7680x4320"], 16)},
                       "8K / 1080p", lambda _, full, huge: f"{huge.value / full.value:.1f}x")


def format_rows(material):
    """Alpha, 16 bits and YUV, in and out"""
    return sample_rows(material, {name: (["--format", name], 4)
                                  for name in ["rgb8", "rgba8", "rgb16", "yuv420p", "yuv420p10"]})


def simd_rows(material):
    """SIMD targets"""
    targets = execute([HALATION, "bench", "--simd", "list"])[0].split()
    return sample_rows(material, {target: (["--simd", target], 8) for target in targets})


def thread_rows(material):
    """Two threads against one: the target is 1.8x"""
    return sample_rows(material, {"1 thread": (["--threads", 1], 2), "2 threads": (["--threads", 2], 2)}, "Gain",
                       lambda one, two: f"{one.value / two.value:.2f}x, {verdict(one.value >= 1.8 * two.value)}")


def radius_rows(material):
    """Radii in pixels: the animated one moves between 8 and 56 with every frame"""
    lengths = {"2": "2", "16": "16", "128": "128", "Animated": "32+24*sin(7*time)"}

    def measurement(node):
        return lambda: material.bench("-f", node, frames=material.frames // 4 + 2)
    return [Spread(node, {label: measurement(f"{node}:{setting}={length}") for label, length in lengths.items()})
            for node, setting in [("gaussian_blur", "sigma"), ("radial_blur", "radius"),
                                  ("directional_blur", "angle=30:length")]]


def expression_rows(material):
    """A user's expression against the built-in node: the limit is 1.5x"""
    equivalents = {
        "luminance": "vec3(dot(source.rgb, vec3(0.2126, 0.7152, 0.0722)))",
        "vignette": "source.rgb * pow(clamp(1.25 - distance(uv, vec2(0.5)), 0, 1), 1.5)",
        "quantize": "round(clamp(source.rgb, 0, 1) * 7) / 7",
        "chromatic_aberration": "vec3(texture(source, uv - vec2(4.0 / 1920, 0)).r, source.g, "
                                "texture(source, uv + vec2(4.0 / 1920, 0)).b)",
    }

    def measurement(node):
        return lambda: material.bench("-f", node)
    return [Spread(node, {"Node": measurement(node), "Expression": measurement(f"expression:rgb={expression}")},
                   "Ratio", lambda own, typed: f"{typed.value / own.value:.2f}x, {verdict(typed.value <= 1.5 * own.value)}")
            for node, expression in equivalents.items()]


def memory_rows(material):
    """Peak memory of a job and of a larger one: ten times the length, or 8K for 1080p"""
    def render(source, output, *arguments):
        def measure():
            command = [HALATION, "render", source(), "-p", "kuiper", "-o", material.empty_output() / output]
            return Figure(whole_command([*command, *arguments]).peak_mb, unit="MB")
        return measure

    def flat(small, large):
        return f"within 10%: {verdict(large.value <= 1.1 * small.value)}"

    def row(name, small, large, judge):
        return Spread(name, {"Small": small, "Large": large}, "Limit", judge)

    files = max(2 * material.cores, material.frames // 10)
    return [
        row("clip", render(material.clip, "clip.mp4", *X264_ULTRAFAST),
            render(lambda: material.clip(loops=10), "clip.mp4", *X264_ULTRAFAST), flat),
        row("batch", render(lambda: material.stills(files), ""), render(lambda: material.stills(10 * files), ""), flat),
        row("still", render(material.still, "still.png"), render(lambda: material.still(7680, 4320), "still.png"),
            lambda small, large: f"200 MB and 1 GB: {verdict(small.value < 200 and large.value < 1024)}"),
    ]


def suite_rows(material):
    """A golden suite of 720p screenshots, for each case"""
    def golden():
        cases = material.frames // 2 + 1
        suite = material.folder / "suite.json"
        if not suite.exists():
            execute([HALATION, "golden", suite, "--init", material.stills(cases, 1280, 720)])
            execute([HALATION, "golden", suite, "--update"])
        return whole_command([HALATION, "golden", suite]).per(cases)
    return [Spread("golden", {"Time": golden})]
