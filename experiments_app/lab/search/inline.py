"""The decorator for the small kernels that hot loops are built from."""

from ..compiled import kernel

# Without reference counting, such a kernel cannot allocate an array; it only fills those it gets.
inline = kernel(_nrt=False, error_model="numpy", forceinline=True, no_cfunc_wrapper=True)
