import json
import statistics
import time


def print_median(draw, frames):
    """Prints the JSON that the harness reads. The first call is left out, since it compiles and allocates."""
    draw()
    times = []
    for _ in range(frames):
        start = time.perf_counter()
        draw()
        times.append(1000 * (time.perf_counter() - start))
    print(json.dumps({"median_ms": statistics.median(times)}))
