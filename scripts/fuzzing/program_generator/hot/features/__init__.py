"""What a hot program may use besides arithmetic. Each takes a few of these, and their rules add to the language's."""

from program_generator.hot.features import (
    exceptions,
    functions,
    iteration,
    numbers,
    objects,
    runtime,
    sequences,
    tables,
)

FEATURES = {
    "built-ins": numbers.BUILT_INS,
    "mathematics": numbers.MATHEMATICS,
    "namespaces": runtime.NAMESPACES,
    "lists": sequences.LISTS,
    "tables": tables.TABLES,
    "buffers": sequences.BUFFERS,
    "queues": sequences.QUEUES,
    "texts": sequences.TEXTS,
    "classes": objects.CLASSES,
    "closures": functions.CLOSURES,
    "iterators": iteration.ITERATORS,
    "exceptions": exceptions.EXCEPTIONS,
    "frames": runtime.FRAMES,
    "finalizers": runtime.FINALIZERS,
    "collections": runtime.COLLECTIONS,
}
