"""A report's parts as HTML."""

import base64
import io
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

LONGEST_SIDE = 480


def paragraph_html(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def finding_html(severity: str, text: str) -> str:
    colour = "#d33" if severity == "error" else "#d90"
    style = f"border-left: 4px solid {colour}; padding-left: 8px; white-space: pre-wrap"
    return f'<pre style="{style}">{escape(text)}</pre>'


def is_picture(array: NDArray[Any]) -> bool:
    has_pixels = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))
    # Rows of up to 16 numbers are more likely vectors.
    return has_pixels and array.dtype.kind in "uif" and min(array.shape[:2]) > 16


def picture_html(array: NDArray[Any]) -> str:
    """Empty without Pillow."""
    try:
        from PIL import Image
    except ImportError:
        return ""
    step = -(-max(array.shape[:2]) // LONGEST_SIDE)
    shown = array[::step, ::step, :3] if array.ndim == 3 else array[::step, ::step]
    finite = shown[np.isfinite(shown)].astype(float)
    is_plain = array.dtype == np.uint8 or finite.size == 0
    low, high = (0, 255) if is_plain else (finite.min(), finite.max())
    levels = np.nan_to_num((shown.astype(float) - low) / (high - low or 1)).clip(0, 1)
    file = io.BytesIO()
    Image.fromarray((levels * 255).round().astype(np.uint8)).save(file, "PNG")
    data = base64.b64encode(file.getvalue()).decode()
    return f'<img src="data:image/png;base64,{data}"><br>from {low:g} (dark) to {high:g} (bright)'


def buffer_html(name: str, array: NDArray[Any]) -> str:
    title = f"<b>{escape(name)}</b> {escape(str(array.dtype))} {array.shape}<br>"
    picture = picture_html(array) if is_picture(array) else ""
    values = f"<code>{escape(np.array2string(array, threshold=16))}</code>"
    return f"<p>{title}{picture or values}</p>"
