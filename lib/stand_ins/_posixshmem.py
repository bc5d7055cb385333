"""The native half of `multiprocessing.shared_memory`."""

from _fathom_refusal import refusing

shm_open = shm_unlink = refusing("share memory with another process")
