// The emitter turns one scope of the tree into one unit. Its methods are spread over a file for each subject.
//
// When you edit it, keep these true:
//  1. Temporaries are a stack, and each one below the top holds a value. Raise the top after the write, not before.
//  2. An expression writes its destination last. So `x = [x, f()]` can be built straight into x, and a handler never
//     sees a half-made value in a variable.
//  3. An error does not end the walk. The first one is kept, and the unit is thrown away.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>

#include "base/function_ref.h"
#include "compiler/assembler.h"
#include "compiler/constant_pool.h"
#include "compiler/futures.h"
#include "syntax/scopes/scopes.h"

namespace fathom::compiler {

using namespace syntax;

// What all the units of one source share.
struct Compilation {
    Arena& arena;
    const CompileOptions& options;
    const Futures& futures;
    const ScopeTable& scopes;
    IdentifierTable& identifiers;
    Diagnostics& diagnostics;
    bool has_failed = false;
    using Count = std::pair<const void* const, size_t>;
    using Counts = std::map<const void*, size_t, std::less<>, ArenaAllocator<Count>>;  // by node
    Counts finally_copies{ArenaAllocator<Count>(arena)};
    Counts warnings{ArenaAllocator<Count>(arena)};
    Counts conditions{ArenaAllocator<Count>(arena)};  // the index of each conditional annotation
};

class Emitter {
public:
    // `parent` is the emitter of the enclosing unit, or null.
    Emitter(Compilation& compilation, Scope& scope, Emitter* parent);

    const Unit* generate();

private:
    // More values than this are gathered one by one, so that frames stay small.
    static constexpr size_t kMostPushed = 32;

    struct Variable {
        enum class Access : uint8_t { Local, Cell, Free, Global, Namespace, MemberOrGlobal, MemberOrFree };

        Access access;
        int32_t index;  // a register, or a place in the closure
        Identifier name;
        const Symbol* definition = nullptr;
    };

    // A construct that `break`, `continue` and `return` have to leave properly.
    struct Block {
        enum class Kind : uint8_t { Loop, Guarded, Finally, Handling, GroupHandling, Binding, Context };

        Kind kind;
        const Node* node = nullptr;
        Register saved = 0;  // the exception that was being handled before, a context's exit method, or a loop's state
        Label on_break = {};
        Label on_continue = {};
        Protection outer_protection = {};
        Block* outer = nullptr;
        size_t depth = 0;
        const Expression* manager = nullptr;  // of a context
    };

    // A list or a set in the making. Its first elements are pushed, and the rest are added to it.
    struct Collection {
        Register base;
        bool is_set = false;
        bool is_built = false;
    };

    // The same for a dict.
    struct Mapping {
        Register base;
        bool is_built = false;
    };

    struct PatternState;

    // Gives instructions a place in the source while it lives.
    class Located {
    public:
        Located(Emitter& emitter, const Range& range) : code_(emitter.code_), saved_(code_.range) {
            emitter.locate(range);
        }
        Located(const Located&) = delete;
        Located& operator=(const Located&) = delete;
        ~Located() { code_.range = saved_; }

    private:
        Assembler& code_;
        SourceRange saved_;
    };

    // emitter.cpp
    void fail(std::initializer_list<std::string_view> parts);  // at the present place
    void fail(const Range& range, std::initializer_list<std::string_view> parts);
    // `range` is a node's own. A `finally` is generated many times, but warns once.
    void warn(const Range& range, std::initializer_list<std::string_view> parts);
    void locate(const Range& range);
    void visit_line(const Range& range);
    // What `body` emits belongs to no line.
    void implicitly(FunctionRef<void()> body);
    void put_milestone(bool begins_clause = false) {
        if (compilation_.options.has_milestones) code_.emit(Op::Milestone, 0, 0, 0, begins_clause ? 1 : 0);
    }
    Register top() const { return code_.top(); }
    // Emits an instruction that writes `into`, and pops what was pushed since `mark`, but for the result.
    void produce(Register mark, Op op, Register into, int32_t b = 0, int32_t c = 0, uint8_t flag = 0);
    void produce_copy(Register mark, Register into, Register from);
    Register push_result(Op op, int32_t b = 0, int32_t c = 0, uint8_t flag = 0);
    Register push_copy(Register from);
    Register push_constant(int32_t constant) { return push_result(Op::LoadConstant, constant); }
    Register push_none() { return push_constant(constants_.add_none()); }
    Register push_string(std::string_view text) { return push_constant(constants_.add_string(text)); }
    Identifier mangled(Identifier name) { return scope_->mangle(compilation_.identifiers, name); }
    Identifier identifier(std::string_view text) { return compilation_.identifiers.intern(text); }
    int32_t name_constant(Identifier name) { return constants_.add_name(mangled(name)); }
    // The place of the first name that an earlier one equals.
    std::optional<size_t> find_repeat(std::span<const Identifier> names);

    // units.cpp
    void describe_unit();
    std::string_view qualify(std::string_view name) const;
    void declare_locals();
    void declare_comprehension_variables();
    Register add_local(Symbol* symbol, std::string_view name, LocalKind kind);
    void generate_body();
    void store_attribute(std::string_view name, Register temporary);  // in the namespace; pops the value
    void generate_namespace_body(Statements body, bool may_have_docstring);
    void generate_class_body(const ClassDef& definition);
    void note_static_attribute(const Attribute& target);
    void store_static_attributes();

    // variables.cpp
    Variable resolve(Identifier name);
    std::optional<Register> local_of(const Expression& node);
    std::optional<Register> local_of(Identifier name);
    void load(const Variable& variable, Register into);
    Register read_local(Register local);
    void store(Identifier name, Register value);
    void erase(Identifier name);
    void unbind(Identifier name);
    void push_cell(const Symbol& variable);
    void check_assignable(Identifier name, std::string_view verb = "assign to");

    // expressions.cpp. `into` is a local, or the top.
    void compile(const Expression& node, Register into);
    void compile_operation(const Expression& node, Register into);
    Register push(const Expression& node);
    Register push_or_none(const Expression* node) { return node != nullptr ? push(*node) : push_none(); }
    // The register that has the value now: the variable's own, or a new temporary.
    Register evaluate(const Expression& node);
    // The same, but the value stays there while `later`, or any expression if it is null, is evaluated.
    Register hold(const Expression& node, const Expression* later = nullptr);
    void compile_binary(const BinOp& node, Register into);
    void apply_infix(Register mark, Infix infix, Register into, Register left, const Expression& right, bool in_place);
    void compile_subscript(const Subscript& node, Register into);
    void compile_formatted(const FormattedValue& node, Register into);
    void compile_joined(const JoinedStr& node, Register into);
    void compile_interpolation(const Interpolation& node, Register into);
    void construct(Register mark, Construction construction, Register into);  // from what was pushed since `mark`
    void compile_suspension(const Expression& node, Register into);
    void await(Register mark, Register into, Register awaited, AwaitSite site);
    bool can_await() const;
    static Range attribute_range(const Range& whole, const Attribute& attribute);
    static std::optional<int32_t> small_integer(const Expression& node);

    // conditions.cpp
    void branch(const Expression& test, bool when, Label target);
    void branch_on_chain(const Compare& chain, bool when, Label target);
    void branch_on_relation(Relation relation, Register left, Register right, bool when, Label target);
    bool branch_on_literal(Relation relation, Register left, const Expression& right, bool when, Label target);
    Register next_link(Register mark, Register right);
    void compile_chain(const Compare& chain, Register into);
    void compile_connective(const BoolOp& node, Register into);
    void choose(const IfExp& node, FunctionRef<void(const Expression&)> use);

    // displays.cpp
    void compile_sequence(Expressions elements, Tag tag, Register into);
    void gather(Collection& collection, Expressions elements);
    void gather_top(Collection& collection);
    void build(Collection& collection);
    void finish(Collection& collection, Tag tag, Register into);
    void compile_dict(const DictDisplay& node, Register into);
    void gather(Mapping& mapping, Register key, const Expression& value);
    void build(Mapping& mapping);

    // comprehensions.cpp
    void compile_comprehension(const Expression& node, Register into);
    void compile_generator_expression(const Expression& node, Register into);
    void generate_generator_body(const Expression& node);
    void generate_clauses(const Expression& node, size_t index, Register state, Register result);
    void generate_element(const Expression& node, Register result);

    // calls.cpp
    void compile_call(const Call& node, Register into);
    bool push_super_method(const Attribute& callee);
    // The callee is at `block`. Any values above it are the first arguments.
    void call(Register block, bool is_method, Expressions arguments, std::span<Keyword*> keywords, Register into);
    void call_spread(Register block, Expressions arguments, std::span<Keyword*> keywords, Register into);
    void check_keywords(std::span<const Identifier> names, std::span<Keyword*> keywords);

    // warnings.cpp
    void warn_about_identity(const Compare& chain);
    void warn_about_callee(const Expression& callee);
    void warn_about_subscript(const Subscript& node);
    void warn_about_assertion(const Assert& statement);

    // assignments.cpp
    void assign(const Expression& target, Register value);
    Register push_items(Register source, size_t count, size_t star);
    void unpack(Expressions targets, Register source);
    bool unpack_into_locals(Expressions targets, Register source);
    void generate_assignment(std::span<Expression* const> targets, const Expression& value);
    bool assign_in_parallel(const Expression& target, const Expression& value);
    bool mentions(const Node& node, Register local);
    void generate_augmented(const AugAssign& statement);
    void generate_annotated(const AnnAssign& statement);
    void evaluate_index_parts(const Expression& index);
    void generate_deletion(const Expression& target);

    // statements.cpp
    void generate(Statements statements);
    void generate(const Statement& statement);
    void generate_if(const If& statement);
    void generate_while(const While& statement);
    void generate_for(const For& statement);
    Register start_loop(const Expression& iterable, bool is_async);
    void run_loop(Register state, bool is_async, const Expression* target, FunctionRef<void(Label next)> body);
    void generate_raise(const Raise& statement);
    void generate_assert(const Assert& statement);

    // imports.cpp
    Laziness laziness_of(bool is_explicit, std::string_view form);
    Register push_module(int32_t name, int32_t level, int32_t from_list, Laziness laziness);
    void generate_import(const Import& statement);
    void generate_import_from(const ImportFrom& statement);

    // blocks.cpp
    void within(Block block, const Protection& protection, FunctionRef<void()> body);
    void leave(const Block& block);
    // Leaves the blocks inside the innermost loop, or all of them, and then calls `jump` with that loop.
    void leave_blocks(bool stops_at_loop, FunctionRef<void(const Block*)> jump);
    void generate_loop_exit(const Statement& statement);
    void generate_return(const Return& statement);
    void return_value(const Expression* value);
    Protection new_protection() { return {code_.new_label(), top()}; }
    void land(const Protection& protection);
    void handle(const Protection& caught, Block::Kind kind, FunctionRef<void()> body);
    void finish_handling(Label done);
    void generate_try(const Try& statement);
    void generate_handlers(const Try& statement);
    void generate_clause_body(const ExceptHandler& clause);
    void generate_handler(const ExceptHandler& clause, Register exception, Label done);
    void generate_group_handlers(const Try& statement, Register exception, Label done);
    void generate_with(const With& statement, size_t index);
    Register exit_context(const Block& block, Register exception);

    // definitions.cpp
    void generate_function(const FunctionDef& definition);
    void generate_class(const ClassDef& definition);
    void define(Identifier name, Expressions decorators, FunctionRef<void(Register into)> make);
    void make_class(const ClassDef& definition, Expressions bases, Register into);
    uint8_t push_defaults(const Parameters& parameters);
    // The defaults that `parts` names have been pushed from `mark` on.
    void make_function(Register mark, Scope& inner, uint8_t parts, Register into);

    // annotations.cpp
    Register push_annotation(const Expression& annotation);
    Register push_sole_item_if_starred(const Expression& value);
    void generate_annotate_body();
    void prepare_annotations();
    void record_annotation(const AnnAssign& statement);
    Register push_conditions();

    // generics.cpp
    void call_generic(const Statement& definition, Register into);
    void generate_generic_body();
    Register push_type_parameters(std::span<TypeParameter*> parameters);
    void push_lazy_value(const Expression* value);
    void generate_lazy_value_body();
    void generate_type_alias(const TypeAlias& statement);
    void make_type_alias(const TypeAlias& statement, Register parameters, Register into);

    // patterns.cpp
    void generate_match(const Match& statement);
    void match(const Pattern& pattern, Register subject, PatternState& state);
    void capture(Identifier name, Register value, PatternState& state);
    void match_capture(const MatchAs& pattern, Register subject, PatternState& state);
    void match_alternatives(const MatchOr& pattern, Register subject, PatternState& state);
    void match_sequence(const MatchSequence& pattern, Register subject, PatternState& state);
    void match_mapping(const MatchMapping& pattern, Register subject, PatternState& state);
    void match_class(const MatchClass& pattern, Register subject, PatternState& state);
    void match_each(std::span<Pattern*> patterns, Register first, PatternState& state);
    void require_length(Register subject, Op comparison, size_t length, Label failure);
    void check_mapping_keys(const MatchMapping& pattern);

    Compilation& compilation_;
    Emitter* parent_;
    Arena& arena_;
    Scope& unit_scope_;
    Scope* scope_;  // the unit's, or that of a comprehension inlined in it
    Unit& unit_;
    Assembler code_;
    ConstantPool constants_;
    ArenaVector<Local> locals_;
    ArenaVector<const Unit*> children_;
    ArenaVector<Identifier> static_attributes_;  // of a class: what its functions assign on `self`
    Block* block_ = nullptr;
    bool is_within_try_ = false;
};

}  // namespace fathom::compiler
