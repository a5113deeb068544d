"""python_programs.py opencv|pyfai|pyopencl SCALE: makes typical calls of that package.

A scale of 1 suits a CPU, and 4 a GPU.
"""

import sys

import numpy as np


def use_opencv(side: int) -> None:
    import cv2

    ramp = np.add.outer(np.arange(side), np.arange(side * 3 // 2)).astype(np.uint8)
    grey = cv2.cvtColor(cv2.UMat(np.dstack([ramp, ramp // 2, ~ramp])), cv2.COLOR_BGR2GRAY)
    for result in (
        cv2.GaussianBlur(grey, (7, 7), 0),
        cv2.medianBlur(grey, 3),
        cv2.bilateralFilter(grey, 5, 30, 30),
        cv2.warpAffine(grey, cv2.getRotationMatrix2D((99, 99), 30, 1), (side, side)),
        cv2.equalizeHist(grey),
        cv2.pyrDown(grey),
        cv2.transpose(grey),
    ):
        result.get()


def use_pyfai(side: int) -> None:
    from pyFAI.azimuthalIntegrator import AzimuthalIntegrator
    from pyFAI.detectors import Detector

    shape = side // 4, side // 4
    detector = Detector(1e-4, 1e-4, max_shape=shape)
    integrator = AzimuthalIntegrator(0.1, 0.005, 0.006, detector=detector, wavelength=1e-10)
    image = (np.indices(shape).sum(0) % 100).astype("int32")
    integrator.integrate1d(image, 500, method=("bbox", "csr", "opencl"), error_model="poisson")


def use_pyopencl(side: int) -> None:
    import pyopencl as cl
    import pyopencl.array
    import pyopencl.clrandom

    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    numbers = cl.array.arange(queue, side * side, dtype=np.int32)
    cl.array.sum(numbers).get()
    cl.array.cumsum(numbers & 1).get()
    cl.clrandom.PhiloxGenerator(context, seed=1).normal(queue, side * side, np.float32).get()


if __name__ == "__main__":
    uses = {"opencv": use_opencv, "pyfai": use_pyfai, "pyopencl": use_pyopencl}
    uses[sys.argv[1]](512 * int(sys.argv[2]))
