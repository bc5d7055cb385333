"""A handler that retries with a smaller job. CPython 3.9's spare levels let it finish. Under a strict limit each retry
fails too, and the work doubles with every frame."""


def copy_pages(pages: int) -> None:
    if pages:
        try:
            copy_pages(pages - 1)
        except RecursionError:
            copy_pages(45)


copy_pages(2000)
print("copied")
