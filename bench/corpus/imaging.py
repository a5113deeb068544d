"""imaging.py pyfai|opencv: makes that library launch many kernels, and hashes each result."""

import hashlib
import sys
from typing import Any

import numpy as np


def show(name: object, values: Any) -> None:
    print(name, hashlib.md5(values.tobytes()).hexdigest())


def use_pyfai() -> None:
    from pyFAI.azimuthalIntegrator import AzimuthalIntegrator
    from pyFAI.detectors import Detector

    detector = Detector(1e-4, 1e-4, max_shape=(100, 130))
    integrator = AzimuthalIntegrator(0.1, 0.005, 0.006, detector=detector, wavelength=1e-10)
    image = np.random.default_rng(0).poisson(100, (100, 130)).astype("int32")
    for method in ("bbox", "csr"), ("bbox", "lut"), ("no", "histogram"):
        result = integrator.integrate1d(
            image, 50, method=(*method, "opencl"), error_model="poisson"
        )
        # Its histogram adds floats in any order.
        show(method, result.intensity.round(2))


def use_opencv() -> None:
    import cv2

    colour = cv2.UMat(np.random.default_rng(0).integers(0, 256, (243, 321, 3), np.uint8))
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    blurred = cv2.GaussianBlur(grey, (5, 5), 0)
    results = {
        "blur": blurred,
        "box": cv2.boxFilter(colour, -1, (3, 3)),
        "median": cv2.medianBlur(grey, 3),
        "bilateral": cv2.bilateralFilter(grey, 5, 30, 30),
        "sobel": cv2.Sobel(grey, cv2.CV_32F, 1, 0),
        "canny": cv2.Canny(blurred, 20, 60),
        "resize": cv2.resize(colour, (100, 77)),
        "warp": cv2.warpAffine(grey, cv2.getRotationMatrix2D((99, 99), 30, 1), (200, 200)),
        "dilate": cv2.dilate(grey, np.ones((3, 3), np.uint8)),
        "threshold": cv2.threshold(grey, 128, 255, cv2.THRESH_BINARY)[1],
        "equalise": cv2.equalizeHist(grey),
        "pyramid": cv2.pyrDown(grey),
        "integral": cv2.integral(grey),
        "transpose": cv2.transpose(grey),
        "add": cv2.addWeighted(grey, 0.5, blurred, 0.5, 1),
        "corners": cv2.cornerHarris(grey, 2, 3, 0.04),
    }
    for name, result in results.items():
        show(name, result.get())
    print(cv2.minMaxLoc(grey), cv2.sumElems(grey), cv2.countNonZero(grey))


if __name__ == "__main__":
    {"pyfai": use_pyfai, "opencv": use_opencv}[sys.argv[1]]()
