"""The native half of `subprocess`."""

from _fathom_refusal import refusing

fork_exec = refusing("start a process")
