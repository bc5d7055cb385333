// See finally_exits.h.
#include "syntax/finally_exits.h"

#include "syntax/parser/parser.h"

namespace fathom::syntax {
namespace {

class ExitFinder {
public:
    ExitFinder(Budget& budget, Diagnostics& diagnostics) : budget_(budget), diagnostics_(diagnostics) {}

    void visit(Statements body, bool is_in_finally) {
        budget_.guard_stack();
        for (const Statement* statement : body) {
            budget_.poll();
            visit(*statement, is_in_finally);
        }
    }

private:
    void warn(const Statement& statement, bool is_in_finally, std::string_view message) {
        if (!is_in_finally) return;
        diagnostics_.warnings.push_back(diagnostic_at(statement.range, message, Diagnostic::Kind::SyntaxWarning));
    }

    // As in CPython, the body of a loop hides even a `return`.
    void visit(const Statement& node, bool is_in_finally) {
        switch (node.node_tag) {
            case Tag::Return: return warn(node, is_in_finally, "'return' in a 'finally' block");
            case Tag::Break: return warn(node, is_in_finally, "'break' in a 'finally' block");
            case Tag::Continue: return warn(node, is_in_finally, "'continue' in a 'finally' block");
            case Tag::FunctionDef:
            case Tag::AsyncFunctionDef: return visit(node.as<FunctionDef>().body, false);
            case Tag::ClassDef: return visit(node.as<ClassDef>().body, is_in_finally);
            case Tag::For:
            case Tag::AsyncFor: visit(node.as<For>().body, false); return visit(node.as<For>().orelse, is_in_finally);
            case Tag::While: visit(node.as<While>().body, false); return visit(node.as<While>().orelse, is_in_finally);
            case Tag::If: visit(node.as<If>().body, is_in_finally); return visit(node.as<If>().orelse, is_in_finally);
            case Tag::With:
            case Tag::AsyncWith: return visit(node.as<With>().body, is_in_finally);
            case Tag::Match:
                for (const MatchCase* each : node.as<Match>().cases) visit(each->body, is_in_finally);
                return;
            case Tag::Try:
            case Tag::TryStar:
                visit(node.as<Try>().body, is_in_finally);
                for (const ExceptHandler* handler : node.as<Try>().handlers) visit(handler->body, is_in_finally);
                visit(node.as<Try>().orelse, is_in_finally);
                return visit(node.as<Try>().finalbody, true);
            default: return;
        }
    }

    Budget& budget_;
    Diagnostics& diagnostics_;
};

}  // namespace

void warn_about_finally_exits(Arena& arena, const Root& root, Diagnostics& diagnostics) {
    ExitFinder(arena.budget(), diagnostics).visit(statements_of(root), false);
}

}  // namespace fathom::syntax
