"""usage: opencv.py PICTURE FRAMES gaussian|radial"""
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from timing import print_median


def spoke_kernel(radius=64, directions=64, steps=32):
    """The taps of `radial_blur`, each shared among its four nearest pixels."""
    kernel = np.zeros((2 * radius + 3, 2 * radius + 3), np.float32)
    middle = radius + 1
    kernel[middle, middle] = 1
    for angle in np.arange(directions) * 2 * np.pi / directions:
        for distance in np.arange(1, steps + 1) * radius / steps:
            (left, across), (top, down) = (divmod(middle + distance * f(angle), 1) for f in (np.cos, np.sin))
            kernel[int(top):int(top) + 2, int(left):int(left) + 2] += np.outer([1 - down, down], [1 - across, across])
    return kernel / kernel.sum()


def gaussian(picture):
    output = np.empty_like(picture)
    return lambda: cv2.GaussianBlur(picture, (0, 0), 2, output, borderType=cv2.BORDER_REPLICATE)


def radial(picture):
    kernel = spoke_kernel()
    planes = cv2.split(picture.astype(np.float32))
    # With a kernel this wide filter2D uses one thread, so the planes run side by side.
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    return lambda: list(pool.map(lambda plane: cv2.filter2D(plane, -1, kernel, borderType=cv2.BORDER_REPLICATE),
                                 planes))


path, frames, work = sys.argv[1:]
print_median({"gaussian": gaussian, "radial": radial}[work](cv2.imread(path)), int(frames))
