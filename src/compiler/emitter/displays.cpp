// Displays of lists, tuples, sets and dicts.
#include "compiler/emitter/emitter.h"
#include "compiler/folding.h"

namespace fathom::compiler {

// CPython adds the items of a longer display one at a time, which a tracer can tell, and so can the order of a set.
constexpr size_t kLongestBuiltAtOnce = 30;

void Emitter::build(Collection& collection) {
    if (std::exchange(collection.is_built, true)) return;
    const Register base = collection.base;
    produce(base, collection.is_set ? Op::BuildSet : Op::BuildList, base, base, top() - base);
}

// Takes in the value that was pushed last.
void Emitter::gather_top(Collection& collection) {
    if (collection.is_built) {
        code_.emit(collection.is_set ? Op::SetAdd : Op::ListAppend, collection.base, top() - 1);
        code_.set_top(collection.base + 1);
    } else if (static_cast<size_t>(top() - collection.base) > kMostPushed) {
        build(collection);
    }
}

void Emitter::gather(Collection& collection, Expressions elements) {
    for (const Expression* element : elements) {
        if (const auto* starred = element->if_is<Starred>()) {
            build(collection);
            code_.emit(collection.is_set ? Op::SetUpdate : Op::ListExtend, collection.base, evaluate(*starred->value));
            code_.set_top(collection.base + 1);
        } else {
            if (elements.size() > kLongestBuiltAtOnce) code_.visit_line();
            push(*element);
            gather_top(collection);
        }
    }
}

void Emitter::finish(Collection& collection, Tag tag, Register into) {
    const Register base = collection.base;
    const bool is_tuple = tag == Tag::TupleDisplay;
    if (!collection.is_built) {
        produce(base,
                is_tuple            ? Op::BuildTuple
                : collection.is_set ? Op::BuildSet
                                    : Op::BuildList,
                into, base, top() - base);
    } else if (is_tuple) {
        produce(base, Op::ListToTuple, into, base);
    } else {
        produce_copy(base, into, base);
    }
}

void Emitter::compile_sequence(Expressions elements, Tag tag, Register into) {
    const Register mark = top();
    const bool is_tuple = tag == Tag::TupleDisplay;
    Collection collection{mark, tag == Tag::SetDisplay};
    const bool is_short = elements.size() <= kLongestBuiltAtOnce;
    const auto is_starred = [](const Expression* element) { return element->is(Tag::Starred); };
    const Expressions leading = {elements.begin(), std::ranges::find_if(elements, is_starred)};
    const Datum* literals =
        collect_literals(arena_, leading, collection.is_set && is_short ? Datum::Kind::FrozenSet : Datum::Kind::Tuple);
    if (literals != nullptr && is_tuple && leading.size() == elements.size()) {
        return produce(mark, Op::LoadConstant, into, constants_.add(*literals));
    }
    if (is_tuple && elements.size() == 2 && !elements[0]->is(Tag::Starred) && !elements[1]->is(Tag::Starred)) {
        const Register first = hold(*elements[0], elements[1]);
        return produce(mark, Op::BuildPair, into, first, evaluate(*elements[1]));
    }
    // A set's order depends on how it was filled, so this threshold is CPython's.
    if (literals != nullptr && leading.size() > 2) {
        build(collection);
        code_.emit(collection.is_set ? Op::SetUpdate : Op::ListExtend, mark, push_constant(constants_.add(*literals)));
        code_.set_top(mark + 1);
        elements = elements.subspan(leading.size());
    }
    gather(collection, elements);
    finish(collection, tag, into);
}

void Emitter::build(Mapping& mapping) {
    if (std::exchange(mapping.is_built, true)) return;
    produce(mapping.base, Op::BuildDict, mapping.base, mapping.base, (top() - mapping.base) / 2);
}

// Takes in the key that was pushed last, with its value.
void Emitter::gather(Mapping& mapping, Register key, const Expression& value) {
    if (mapping.is_built) {
        code_.emit(Op::DictInsert, mapping.base, key, evaluate(value));
        code_.set_top(mapping.base + 1);
    } else if (static_cast<size_t>(push(value) - mapping.base) > kMostPushed) {
        build(mapping);
    }
}

void Emitter::compile_dict(const DictDisplay& node, Register into) {
    const Register mark = top();
    Mapping mapping{mark};
    for (size_t i = 0; i < node.keys.size(); ++i) {
        if (node.keys[i] != nullptr) {
            gather(mapping, push(*node.keys[i]), *node.values[i]);
        } else {
            build(mapping);
            code_.emit(Op::DictUpdate, mark, evaluate(*node.values[i]));
            code_.set_top(mark + 1);
        }
    }
    mapping.is_built ? produce_copy(mark, into, mark) : produce(mark, Op::BuildDict, into, mark, (top() - mark) / 2);
}

}  // namespace fathom::compiler
