// The built-in exception classes, each with its base.
#pragma once

#include <cstddef>
#include <cstdint>

// clang-format off
#define FATHOM_EXCEPTIONS(X)                                                                                           \
    X(BaseException, BaseException) X(BaseExceptionGroup, BaseException) X(GeneratorExit, BaseException)               \
    X(KeyboardInterrupt, BaseException) X(SystemExit, BaseException) X(Exception, BaseException)                       \
    X(ArithmeticError, Exception) X(FloatingPointError, ArithmeticError) X(OverflowError, ArithmeticError)             \
    X(ZeroDivisionError, ArithmeticError) X(AssertionError, Exception) X(AttributeError, Exception)                    \
    X(BufferError, Exception) X(EOFError, Exception) X(ImportError, Exception) X(ModuleNotFoundError, ImportError)     \
    X(LookupError, Exception) X(IndexError, LookupError) X(KeyError, LookupError) X(MemoryError, Exception)            \
    X(NameError, Exception) X(UnboundLocalError, NameError) X(OSError, Exception) X(BlockingIOError, OSError)          \
    X(ChildProcessError, OSError) X(ConnectionError, OSError) X(BrokenPipeError, ConnectionError)                      \
    X(ConnectionAbortedError, ConnectionError) X(ConnectionRefusedError, ConnectionError)                              \
    X(ConnectionResetError, ConnectionError) X(FileExistsError, OSError) X(FileNotFoundError, OSError)                 \
    X(InterruptedError, OSError) X(IsADirectoryError, OSError) X(NotADirectoryError, OSError)                          \
    X(PermissionError, OSError) X(ProcessLookupError, OSError) X(TimeoutError, OSError) X(ReferenceError, Exception)   \
    X(RuntimeError, Exception) X(NotImplementedError, RuntimeError) X(RecursionError, RuntimeError)                    \
    X(StopAsyncIteration, Exception) X(StopIteration, Exception) X(SyntaxError, Exception)                             \
    X(IndentationError, SyntaxError) X(TabError, IndentationError) X(SystemError, Exception) X(TypeError, Exception)   \
    X(ValueError, Exception) X(UnicodeError, ValueError) X(UnicodeDecodeError, UnicodeError)                           \
    X(UnicodeEncodeError, UnicodeError) X(UnicodeTranslateError, UnicodeError) X(Warning, Exception)                   \
    X(BytesWarning, Warning) X(DeprecationWarning, Warning) X(EncodingWarning, Warning) X(FutureWarning, Warning)      \
    X(ImportWarning, Warning) X(PendingDeprecationWarning, Warning) X(ResourceWarning, Warning)                        \
    X(RuntimeWarning, Warning) X(SyntaxWarning, Warning) X(UnicodeWarning, Warning) X(UserWarning, Warning)            \
    X(ImportCycleError, ImportError) X(PythonFinalizationError, RuntimeError) X(_IncompleteInputError, SyntaxError)
// clang-format on

namespace fathom {

// Unscoped, so that code reads vm.raise(ValueError, ...). ExceptionGroup has two bases, and so has no row.
#define FATHOM_AS_ENUMERATOR(name, base) name,
enum ExceptionId : uint8_t { FATHOM_EXCEPTIONS(FATHOM_AS_ENUMERATOR) ExceptionGroup };
#undef FATHOM_AS_ENUMERATOR

inline constexpr size_t kExceptionCount = size_t{ExceptionGroup} + 1;

}  // namespace fathom
