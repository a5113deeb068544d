"""libraries.py pyopencl|clblast: makes that library generate and launch many kernels."""

import ctypes
import sys
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.algorithm
import pyopencl.array
import pyopencl.bitonic_sort
import pyopencl.clmath
import pyopencl.clrandom
import pyopencl.scan


def use_pyopencl(queue: Any) -> None:
    host = np.random.default_rng(0).integers(0, 1000, 4096, np.int32)
    keys = cl.array.to_device(queue, host)
    reals = keys.astype(np.float32)
    assert cl.array.sum(keys).get() == host.sum() and cl.array.max(keys).get() == host.max()
    assert np.isclose(cl.array.dot(reals, reals).get(), (host * 1.0) @ host)
    assert (cl.array.cumsum(keys).get() == host.cumsum()).all()
    sort = cl.algorithm.RadixSort(queue.context, "int *a", key_expr="a[i]", sort_arg_names=["a"])
    assert (sort(keys, key_bits=10)[0][0].get() == np.sort(host)).all()
    bitonic = cl.bitonic_sort.BitonicSort(queue.context)
    assert (bitonic(keys[:256].copy(), axis=0)[0].get() == np.sort(host[:256])).all()
    assert cl.algorithm.copy_if(keys, "ary[i] > 500")[1].get() == (host > 500).sum()
    cl.algorithm.partition(keys, "ary[i] > 500")
    cl.algorithm.unique(keys)
    cl.array.take(reals, keys)
    cl.array.if_positive(reals - 500, cl.clmath.sin(reals), cl.clmath.frexp(reals)[0])
    (reals.astype(np.complex64) * (1 + 2j)).conj()
    for generator in (cl.clrandom.PhiloxGenerator, cl.clrandom.ThreefryGenerator):
        generator(queue.context, seed=1).normal(queue, 1000, np.float32)
    lists = cl.algorithm.ListOfListsBuilder(
        queue.context,
        [("found", np.int32)],
        "void generate(LIST_ARG_DECL USER_ARG_DECL index_type i)"
        "{ for (int k = 0; k < i % 4; ++k) APPEND_found(k); }",
        arg_decls=[],
    )
    assert lists(queue, 1000)[0]["found"].count == 1500


def use_clblast(queue: Any) -> None:
    library = ctypes.CDLL("libclblast.so.1")
    size, real, choice = ctypes.c_size_t, ctypes.c_float, ctypes.c_int
    rows, upper, plain, left, not_unit = (choice(code) for code in (101, 121, 111, 141, 131))

    def call(name: str, *arguments: Any) -> None:
        """An array stands for its buffer and an offset of 0, and an int for a size."""
        words: list[Any] = []
        for each in arguments:
            if isinstance(each, cl.array.Array):
                words += [ctypes.c_void_p(each.data.int_ptr), size(0)]
            else:
                words.append(size(each) if isinstance(each, int) else each)
        handle = ctypes.c_void_p(queue.int_ptr)
        status = getattr(library, "CLBlast" + name)(*words, ctypes.byref(handle), None)
        assert status == 0, (name, status)

    n, one = 70, real(1)
    host = np.random.default_rng(0).random((n, n), np.float32) + n * np.eye(n, dtype=np.float32)
    a, b, c = (cl.array.to_device(queue, host) for _ in range(3))
    call("Sgemm", rows, plain, plain, n, n, n, one, a, n, b, n, real(0), c, n)
    assert np.allclose(c.get(), host @ host, rtol=1e-4)
    call("Saxpy", n * n, real(2), a, 1, c, 1)
    call("Sswap", n, b, 2, c, 1)
    call("Sdot", n * n, c, a, 1, b, 1)
    for name in ("Snrm2", "Sasum", "iSamax"):
        call(name, n * n, c, a, 1)
    call("Sgemv", rows, plain, n, n, one, a, n, b, 1, one, c, 1)
    call("Ssymv", rows, upper, n, one, a, n, b, 1, one, c, 1)
    call("Sger", rows, n, n, one, a, 1, b, 1, c, n)
    call("Ssyrk", rows, upper, plain, n, n, one, a, n, one, c, n)
    call("Strsv", rows, upper, plain, not_unit, n, a, n, c, 1)
    call("Strsm", rows, left, upper, plain, not_unit, n, n, one, a, n, c, n)
    call("Somatcopy", rows, choice(112), n, n, one, a, n, c, n)


if __name__ == "__main__":
    # Intel's runtime ends a context that only its queue holds.
    the_context = cl.create_some_context(interactive=False)
    the_queue = cl.CommandQueue(the_context)
    {"pyopencl": use_pyopencl, "clblast": use_clblast}[sys.argv[1]](the_queue)
    the_queue.finish()
