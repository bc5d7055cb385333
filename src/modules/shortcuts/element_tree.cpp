// Shortcuts for `xml.etree.ElementTree`: adding a plain Element to a tree, by hand or from the parser, and writing a
// leaf.
#include "modules/shortcuts/shortcut.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/text/str_builder.h"

namespace fathom::shortcuts {
namespace {

enum Place : uint8_t {
    kTag,
    kAttributes,
    kChildren,
    kText,
    kTail,
    kTarget,
    kNames,
    kFactory,
    kOpen,
    kData,
    kLast,
    kIsTail
};

List* children_of(Vm& vm, Shortcut& self, Value element) {
    return self.is_subject(element) ? self.own<List>(vm, kChildren, element, "_children") : nullptr;
}

Result<Value> add_element(Vm& vm, const Shortcut& self, List& siblings, Value tag, Dict* attributes) {
    const Value element = vm.make<Instance>(*self.subject);
    TRY(set_attribute(vm, element, vm.name("tag"), tag));
    TRY(set_attribute(vm, element, vm.name("attrib"), attributes));
    TRY(set_attribute(vm, element, vm.name("_children"), List::create(vm)));
    siblings.append(vm, element);
    return element;
}

// SubElement(parent, tag)
Result<Value> add_child(Vm& vm, Shortcut& self, const Arguments& arguments) {
    List* siblings = arguments.positional_count == 2 ? children_of(vm, self, arguments.values[0]) : nullptr;
    return siblings != nullptr ? add_element(vm, self, *siblings, arguments.values[1], Dict::create(vm)) : Value();
}

// The library's TreeBuilder that a parser feeds, once the root is open.
class Builder {
public:
    // False if it is anything else.
    bool find(Vm& vm, Shortcut& self, Value parser) {
        builder_ = self.own(vm, kTarget, parser, "target");
        if (!builder_ || &vm.type_of(builder_) != (*self.data)[1] ||
            self.own(vm, kFactory, builder_, "_factory") != self.subject.value()) {
            return false;
        }
        names_ = self.own<Dict>(vm, kNames, parser, "_names");
        open_ = self.own<List>(vm, kOpen, builder_, "_elem");
        text_ = self.own<List>(vm, kData, builder_, "_data");
        return names_ != nullptr && open_ != nullptr && text_ != nullptr && !open_->empty();
    }

    // Empty if the parser has not met the name before.
    Value expand(Value name) const { return name.is_exactly<Str>() ? names_->get(name.as<Str>()) : Value(); }
    List& open_elements() const { return *open_; }

    // Gives the text so far to the latest element, and makes this one the latest.
    Status move_to(Vm& vm, Shortcut& self, Value element, bool is_closed) const {
        if (text_->size() == 1 && (*text_)[0].is_exactly<Str>()) {
            Str& place =
                self.own(vm, kIsTail, builder_, "_tail") == Value::small_int(0) ? vm.name("text") : vm.name("tail");
            const Value text = text_->pop();
            TRY(set_attribute(vm, self.own(vm, kLast, builder_, "_last").or_none(), place, text));
        } else if (!text_->empty()) {
            TRY(call_method(vm, builder_, vm.name("_flush")));
        }
        TRY(self.set(vm, kLast, builder_, "_last", element));
        return self.set(vm, kIsTail, builder_, "_tail", Value::small_int(is_closed ? 1 : 0));
    }

private:
    Value builder_;
    Dict* names_ = nullptr;
    List* open_ = nullptr;
    List* text_ = nullptr;
};

// The parser's handler for a start tag: (parser, name, the names and values of the attributes).
Result<Value> start_element(Vm& vm, Shortcut& self, const Arguments& arguments) {
    const Values given = arguments.positional();
    Builder builder;
    if (given.size() != 3 || !given[2].is_exactly<List>() || !builder.find(vm, self, given[0])) return Value();
    const Value tag = builder.expand(given[1]);
    List* siblings = children_of(vm, self, builder.open_elements().values().back());
    const List& parts = given[2].as<List>();
    if (!tag || siblings == nullptr || parts.size() % 2 != 0) return Value();
    Dict* attributes = Dict::create(vm);
    for (size_t index = 0; index < parts.size(); index += 2) {
        vm.poll();
        const Value name = builder.expand(parts[index]);
        if (!name || !name.is_exactly<Str>()) return Value();
        attributes->set(vm, name.as<Str>(), parts[index + 1]);
    }
    const Value element = TRY(add_element(vm, self, *siblings, tag, attributes));
    builder.open_elements().append(vm, element);
    TRY(builder.move_to(vm, self, element, false));
    return element;
}

Result<Value> end_element(Vm& vm, Shortcut& self, const Arguments& arguments) {
    Builder builder;
    if (arguments.positional_count != 2 || !builder.find(vm, self, arguments.values[0])) return Value();
    const Value element = builder.open_elements().pop();
    TRY(builder.move_to(vm, self, element, true));
    return element;
}

// False unless the value is None, or a string with none of the characters that would have to be escaped.
bool append_plain(Vm& vm, StrBuilder& output, Value value, std::string_view special) {
    if (value.is_absent_or_none()) return true;
    if (!value.is_exactly<Str>()) return false;
    const auto& text = value.as<Str>();
    for (size_t index = 0; index < text.size(); ++index) {
        vm.poll();
        if (text[index] <= '>' && special.find(static_cast<char>(text[index])) != std::string_view::npos) return false;
    }
    output.append(text);
    return true;
}

// The serializer's call for a child: (write, element, qualified names, None, short_empty_elements=True).
Result<Value> write_leaf(Vm& vm, Shortcut& self, const Arguments& arguments) {
    const Values given = arguments.positional();
    if (given.size() != 4 || !given[2].is_exactly<Dict>() || !given[3].is_none() ||
        arguments.keyword_names == nullptr || arguments.keyword_names->size() != 1 ||
        arguments.values[4] != Value::boolean(true)) {
        return Value();
    }
    // A writer in Python, such as that of tostringlist(), could tell one write from several.
    if (!given[0].is<BoundMethod>() || !given[0].as<BoundMethod>().function.is<NativeFunction>()) return Value();
    const Value element = given[1];
    const List* children = children_of(vm, self, element);
    const Dict* attributes = self.own<Dict>(vm, kAttributes, element, "attrib");
    if (children == nullptr || !children->empty() || attributes == nullptr) return Value();
    StrBuilder output(vm);
    const auto append_name = [&](std::string_view before, Value name) {
        const Value qualified = name && name.is_exactly<Str>() ? given[2].as<Dict>().get(name.as<Str>()) : Value();
        output.append(before);
        return !qualified.is_absent_or_none() && append_plain(vm, output, qualified, "");
    };
    const Value tag = self.own(vm, kTag, element, "tag");
    if (!append_name("<", tag)) return Value();
    for (size_t position = 0; const DictEntry* entry = attributes->next(position);) {
        if (!append_name(" ", entry->key) || entry->value.is_none()) return Value();
        output.append("=\"");
        if (!append_plain(vm, output, entry->value, "&<>\"\r\n\t")) return Value();
        output.append('"');
    }
    const Value text = self.own(vm, kText, element, "text");
    if (text.is_absent_or_none() || (text.is_exactly<Str>() && text.as<Str>().empty())) {
        output.append(" /");
    } else {
        output.append('>');
        if (!append_plain(vm, output, text, "&<>") || !append_name("</", tag)) return Value();
    }
    output.append('>');
    if (!append_plain(vm, output, self.own(vm, kTail, element, "tail"), "&<>")) return Value();
    TRY(call(vm, given[0], output.finish()));
    return Value::none();
}

// The data are Element and TreeBuilder.
constexpr Recipe kRecipes[] = {
    {"ElementTree.SubElement", add_child, "t."},
    {"ElementTree._start", start_element, "t."},
    {"ElementTree._end", end_element, "t."},
    {"ElementTree._serialize_xml", write_leaf, "t.", true},
};

}  // namespace

std::span<const Recipe> element_tree_recipes() { return kRecipes; }

}  // namespace fathom::shortcuts
