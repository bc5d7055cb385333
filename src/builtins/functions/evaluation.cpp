// compile(), eval() and exec(): https://docs.python.org/3.15/library/functions.html#compile
#include <algorithm>

#include "builtins/ast/conversion.h"
#include "builtins/functions/functions.h"
#include "runtime/binding/binding.h"
#include "runtime/code/source_compiler.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/frozen_dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "syntax/simplification.h"

namespace fathom {
namespace {

constexpr uint32_t kFutureFlags = 0x1FE0000;

// A compilation inherits the future statements of the code that asks for it.
uint32_t inherited_futures(Vm& vm) {
    const Code* code = vm.execution.frame->code;
    return code != nullptr ? code->flags & kFutureFlags : 0;
}

Result<std::string_view> source_text(Vm& vm, SourceCompiler& compiler, Value source, std::string_view function,
                                     std::string_view alternative) {
    if (source.is<Str>()) return compiler.encode(source.as<Str>());
    if (has_buffer(source)) return compiler.decode(Bytes::create(vm, TRY(buffer_of(vm, source)).view())->view(), false);
    return vm.raise(TypeError, "{}() arg 1 must be a string, bytes or {} object", function, alternative);
}

Result<Str*> file_name(Vm& vm, Value path) {
    if (path.is<Str>()) return exact_str(vm, path.as<Str>());
    return to_str(vm, TRY(call_method(vm, TRY(import_module(vm, "os")), vm.name("fsdecode"), path)));
}

Result<CompileMode> mode_named(Vm& vm, const Str& name, bool wants_tree) {
    if (name.equals("exec")) return CompileMode::Exec;
    if (name.equals("eval")) return CompileMode::Eval;
    if (name.equals("single")) return CompileMode::Single;
    if (!name.equals("func_type")) {
        return vm.raise(ValueError, "compile() mode must be 'exec', 'eval'{}",
                        wants_tree ? ", 'single' or 'func_type'" : " or 'single'");
    }
    if (!wants_tree) return vm.raise(ValueError, "compile() mode 'func_type' requires flag PyCF_ONLY_AST");
    return CompileMode::Eval;
}

Result<Value> builtin_compile(Vm& vm, Value source, Value path, Str& mode, int64_t flags, bool is_independent,
                              int64_t optimize, Value module, int64_t minor_version) {
    constexpr int64_t kKnownFlags = kFutureFlags | kNested | kKeepBlocksOpen | kOptimizedTree | kTypeComments |
                                    kAllowTopLevelAwait | kDetectIncompleteInput;
    Str& filename = *TRY(file_name(vm, path));
    if ((flags & ~kKnownFlags) != 0) return vm.raise(ValueError, "compile(): unrecognised flags");
    if (optimize < -1 || optimize > 2) return vm.raise(ValueError, "compile(): invalid optimize value");
    if (!module.is_none() && !module.is<Str>()) {
        return vm.raise(TypeError, "compile() argument 'module' must be str or None, not {}", vm.type_of(module));
    }
    const bool wants_tree = (flags & kOnlyTree) != 0;
    CompileOptions options{
        .mode = TRY(mode_named(vm, mode, wants_tree)),
        .future_flags = static_cast<uint32_t>(flags & kFutureFlags) | (is_independent ? 0 : inherited_futures(vm)),
        .optimize = static_cast<int>(optimize),
        .allow_top_level_await = (flags & kAllowTopLevelAwait) != 0,
        .keep_blocks_open = (flags & kKeepBlocksOpen) != 0,
        .reads_type_comments = (flags & kTypeComments) != 0,
        .is_function_type = mode.equals("func_type")};
    if (wants_tree && minor_version >= 0 && minor_version < options.minor_version) {
        options.minor_version = static_cast<int>(minor_version);
    }
    SourceCompiler compiler(vm, filename, options);
    if ((flags & kDetectIncompleteInput) != 0) compiler.detect_incomplete_input();
    compiler.name_module(module.try_as<Str>());

    const syntax::Tree tree =
        TRY(source.is<AstNode>() ? tree_from_objects(vm, compiler.arena(), source, options)
                                 : compiler.parse(TRY(source_text(vm, compiler, source, "compile", "AST"))));
    if (!wants_tree) return compiler.compile(tree);
    syntax::simplify_tree(compiler.arena(), *tree.root, compiler.options().optimize,
                          (flags & kOptimizedTree) == kOptimizedTree);
    return tree_to_objects(vm, tree, compiler.options().max_depth);
}

bool is_subscriptable(Vm& vm, Value value) {
    return static_cast<bool>(find_in_type(vm, vm.type_of(value), vm.name("__getitem__")));
}

// What eval() and exec() share, once their arguments are known to be sound.
Result<Value> evaluate(Vm& vm, Value source, Value globals, Value locals, CompileMode mode, Tuple* closure) {
    const std::string_view function = mode == CompileMode::Eval ? "eval" : "exec";
    if (Dict* substitute = globals.is_none() ? substitute_for_frame(vm) : nullptr) globals = substitute;
    if (source.is<Code>()) TRY(check_code_may_run(vm, source.as<Code>()));
    Dict* names = globals.is_none() ? current_globals(vm) : entries_of_any_dict(globals);
    if (names == nullptr)
        return vm.raise(TypeError, "{} must be given globals and locals when called without a frame", function);
    if (locals.is_none()) locals = globals.is_none() ? TRY(current_locals(vm)) : globals;
    Str& builtins = vm.name("__builtins__");
    if (globals.is<FrozenDict>()) {
        if (!names->get(builtins)) return vm.raise(TypeError, "cannot assign __builtins__ to frozendict globals");
        // A function shows its globals as a dict, so they must not be the frozendict's own entries.
        names = names->copy(vm);
        names->is_frozen = true;
    } else if (!names->get(builtins)) {
        const Code* caller = vm.execution.frame->code;
        names->set(vm, builtins, caller != nullptr ? caller->builtins.get() : vm.builtins);
    }

    Code* code = source.try_as<Code>();
    if (code == nullptr) {
        SourceCompiler compiler(vm, vm.name("<string>"), {mode, inherited_futures(vm)});
        compiler.name_module(names->get(vm.name("__name__")).or_none().try_as<Str>());
        std::string_view text = TRY(source_text(vm, compiler, source, function, "code"));
        for (; mode == CompileMode::Eval && (text.starts_with(' ') || text.starts_with('\t')); text.remove_prefix(1)) {
            if (text.size() % 64 == 0) vm.poll();
        }
        code = TRY(compiler.compile(TRY(compiler.parse(text))));
    }
    return run_code(vm, *code, *names, locals, closure);
}

Result<Value> builtin_eval(Vm& vm, Value source, Value globals, Value locals) {
    if (!locals.is_none() && !is_subscriptable(vm, locals)) return vm.raise(TypeError, "locals must be a mapping");
    if (!globals.is_none() && entries_of_any_dict(globals) == nullptr) {
        if (!is_subscriptable(vm, globals)) return vm.raise(TypeError, "globals must be a dict or a frozendict");
        return vm.raise(TypeError, "{}", "globals must be a real dict or a frozendict; try eval(expr, {}, mapping)");
    }
    if (source.is<Code>() && source.as<Code>().free_count > 0) {
        return vm.raise(TypeError, "code object passed to eval() may not contain free variables");
    }
    return evaluate(vm, source, globals, locals, CompileMode::Eval, nullptr);
}

Result<Tuple*> checked_closure(Vm& vm, Value source, Value closure) {
    const size_t wanted = source.is<Code>() ? source.as<Code>().free_count : 0;
    if (wanted == 0 && closure.is_none()) return nullptr;
    if (!source.is<Code>()) return vm.raise(TypeError, "closure can only be used when source is a code object");
    if (wanted == 0) return vm.raise(TypeError, "cannot use a closure with this code object");
    Tuple* cells = closure.is_exactly<Tuple>() ? &closure.as<Tuple>() : nullptr;
    if (cells == nullptr || cells->size() != wanted ||
        !std::all_of(cells->begin(), cells->end(), [](Value cell) { return cell.is<Cell>(); })) {
        return vm.raise(TypeError, "code object requires a closure of exactly length {}", wanted);
    }
    return cells;
}

Status builtin_exec(Vm& vm, Value source, Value globals, Value locals, Value closure) {
    if (!globals.is_none() && entries_of_any_dict(globals) == nullptr) {
        return vm.raise(TypeError, "exec() globals must be a dict or a frozendict, not {}",
                        qualified_type_name(vm, globals));
    }
    if (!locals.is_none() && !is_subscriptable(vm, locals)) {
        return vm.raise(TypeError, "locals must be a mapping or None, not {}", vm.type_of(locals));
    }
    TRY(evaluate(vm, source, globals, locals, CompileMode::Exec, TRY(checked_closure(vm, source, closure))));
    return {};
}

constexpr Definition kFunctions[] = {
    function<"compile(source, filename, mode, flags=0, dont_inherit=False, optimize=-1, *, module=None, "
             "_feature_version=-1)",
             builtin_compile>(),
    function<"eval(source, /, globals=None, locals=None)", builtin_eval>(),
    function<"exec(source, /, globals=None, locals=None, *, closure=None)", builtin_exec>(),
};

}  // namespace

Status add_evaluation_builtins(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
