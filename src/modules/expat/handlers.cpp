// From Expat's callbacks to a program's handlers.
// https://docs.python.org/3.15/library/pyexpat.html#xmlparser-objects
#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "modules/expat/parser.h"
#include "runtime/containers/tuple.h"

namespace fathom::expat {
namespace {

// Expat expands entities by recursion on the native stack, which cannot be guarded. This bounds its depth.
constexpr size_t kMostReferringEntities = 200;

// Runs the body of a callback. Once one has raised, the parser stops, and no other runs.
template <class Body>
void respond(void* user, const Body& body) {
    auto& parser = *static_cast<Parser*>(user);
    if (parser.has_failed) return;
    const Budget::InLibrary called_back(*parser.vm, false);
    parser.vm->guard_stack();
    parser.vm->poll();
    parser.has_failed = body(*parser.vm, parser).raised();
    allocate_for(parser);
    if (parser.has_failed) XML_StopParser(parser.engine, XML_FALSE);
}

// The handler's result, or empty if there is no handler.
template <class... Parts>
Result<Value> notify(Vm& vm, Parser& parser, Handler which, const Parts&... parts) {
    if (parser.handlers[which]) TRY(flush_text(vm, parser));
    const Value handler = parser.handlers[which];
    return handler ? call(vm, handler, parts...) : Value();
}

Value to_value(Vm& vm, const char* text) { return text != nullptr ? Str::from_utf8(vm, text) : Value::none(); }
Value to_value(Vm& /*vm*/, int number) { return Value::small_int(number); }
Str* to_text(Vm& vm, const char* text, int size) { return Str::from_utf8(vm, {text, static_cast<size_t>(size)}); }

Value to_name(Vm& vm, Parser& parser, std::string_view text) {
    const size_t code = text.empty() ? 0 : text.size() * 7 + static_cast<uint8_t>(text.back());
    Slot& recent = parser.recent_names[code % Parser::kRecentNames];
    if (!recent || !recent.as<Str>().is_ascii || recent.as<Str>().latin1() != text) recent = Str::from_utf8(vm, text);
    Str* name = &recent.as<Str>();
    if (parser.names == nullptr) return name;
    if (const Value known = parser.names->get(*name)) return known;
    parser.names->set(vm, *name, name);
    return name;
}

// For the handlers that get just what Expat gives.
template <Handler Which, class... Types>
void forward(void* user, Types... arguments) {
    respond(user, [&](Vm& vm, Parser& parser) { return notify(vm, parser, Which, to_value(vm, arguments)...); });
}

template <Handler Which>
void forward_text(void* user, const char* text, int size) {
    respond(user, [&](Vm& vm, Parser& parser) { return notify(vm, parser, Which, to_text(vm, text, size)); });
}

// For those that answer with a number.
template <Handler Which, class... Types>
int ask(void* user, Types... arguments) {
    bool answer = false;
    respond(user, [&](Vm& vm, Parser& parser) -> Status {
        const Value result = TRY(notify(vm, parser, Which, to_value(vm, arguments)...));
        answer = result && TRY(to_int64(vm, result)) != 0;
        return {};
    });
    return answer ? 1 : 0;
}

int on_external_entity(XML_Parser engine, const char* context, const char* base, const char* system,
                       const char* known_as) {
    auto& lender = *static_cast<Parser*>(XML_GetUserData(engine));
    lender.is_lending = true;
    const int answer = ask<kExternalEntityRef>(&lender, context, base, system, known_as);
    lender.is_lending = false;
    if (answer != 0) respond(&lender, take_back_declarations);
    if (Parser* borrower = lender.borrower) borrower->is_shut_out = true;
    lender.borrower = nullptr;
    return lender.has_failed ? 0 : answer;
}

// A short tag can cost Expat much: it goes through the attributes that were declared, and spells out namespaces.
void poll_for_tag(Vm& vm, Parser& parser, const char* name, const char** attributes) {
    Parser& root = *parser.root;
    if (root.prolog_size == 0) {
        const auto own_part = static_cast<size_t>(std::max<XML_Index>(XML_GetCurrentByteIndex(parser.engine), 0));
        root.prolog_size = 1 + root.total_input - parser.input + own_part;
    }
    vm.poll_bytes(root.prolog_size / 4 + std::strlen(name));
    for (; *attributes != nullptr; attributes += 2) vm.poll_bytes(std::strlen(*attributes));
}

void on_start(void* user, const char* name, const char** attributes) {
    respond(user, [&](Vm& vm, Parser& parser) -> Result<Value> {
        poll_for_tag(vm, parser, name, attributes);
        if (!parser.handlers[kStartElement]) {
            XML_DefaultCurrent(parser.engine);
            return parser.has_failed ? Result<Value>(Raised{}) : Value();
        }
        const int limit = parser.omits_default_attributes ? XML_GetSpecifiedAttributeCount(parser.engine) : INT32_MAX;
        const Value all = parser.orders_attributes ? Value(List::create(vm)) : Dict::create(vm);
        for (int index = 0; index < limit && attributes[index] != nullptr; index += 2) {
            vm.poll();
            const std::array pair = {to_name(vm, parser, attributes[index]), to_value(vm, attributes[index + 1])};
            if (parser.orders_attributes) {
                all.as<List>().append_all(vm, pair);
            } else if (pair[0].is<Str>()) {
                all.as<Dict>().set(vm, pair[0].as<Str>(), pair[1]);
            }
        }
        return notify(vm, parser, kStartElement, to_name(vm, parser, name), all);
    });
}

void on_end(void* user, const char* name) {
    respond(user, [&](Vm& vm, Parser& parser) { return notify(vm, parser, kEndElement, to_name(vm, parser, name)); });
}

void on_characters(void* user, const char* text, int size) {
    respond(user, [&](Vm& vm, Parser& parser) -> Status {
        const std::string_view more(text, static_cast<size_t>(size));
        if (parser.text->size() + more.size() > parser.text_capacity) TRY(flush_text(vm, parser));
        if (!parser.handlers[kCharacterData]) return {};
        if (parser.holds_text && more.size() <= parser.text_capacity) return parser.text->append(vm, more);
        TRY(notify(vm, parser, kCharacterData, to_text(vm, text, size)));
        return {};
    });
}

Value describe_model(Vm& vm, const XML_Content& model) {
    vm.guard_stack();
    vm.poll();
    Tuple* parts = Tuple::allocate(vm, model.numchildren);
    for (size_t index = 0; index < parts->size(); ++index)
        parts->slots()[index] = describe_model(vm, model.children[index]);
    return Tuple::of(vm, Value::small_int(int{model.type}), Value::small_int(int{model.quant}),
                     to_value(vm, model.name), parts);
}

void on_element_declaration(void* user, const char* name, XML_Content* model) {
    respond(user, [&](Vm& vm, Parser& parser) {
        return notify(vm, parser, kElementDecl, to_value(vm, name), describe_model(vm, *model));
    });
    XML_FreeContentModel(static_cast<Parser*>(user)->engine, model);
}

void on_entity_declaration(void* user, const char* name, int is_parameter, const char* value, int size,
                           const char* base, const char* system, const char* known_as, const char* notation) {
    respond(user, [&](Vm& vm, Parser& parser) -> Result<Value> {
        Str* text = value != nullptr ? to_text(vm, value, size) : nullptr;
        const bool refers = value != nullptr &&
                            to_utf8(vm, *text).find_first_of(is_parameter != 0 ? "&%" : "&") != std::string_view::npos;
        if (refers && ++parser.root->referring_entities > kMostReferringEntities) {
            const Str* reason =
                format_text(vm, "more than {} entities refer to other entities", kMostReferringEntities);
            return raise_parse_error(vm, parser, XML_ERROR_AMPLIFICATION_LIMIT_BREACH, reason->latin1());
        }
        parser.root->has_entities = true;
        limit_entities(*parser.root);
        return notify(vm, parser, kEntityDecl, to_value(vm, name), to_value(vm, is_parameter), Value(text).or_none(),
                      to_value(vm, base), to_value(vm, system), to_value(vm, known_as), to_value(vm, notation));
    });
}

Status describe_encoding(Vm& vm, const char* name, XML_Encoding& encoding) {
    std::array<char, 256> bytes{};
    std::iota(bytes.begin(), bytes.end(), 0);
    const Str& characters =
        *TRY(decode_text(vm, {bytes.data(), bytes.size()}, Str::from_utf8(vm, name), &vm.name("replace")));
    if (characters.size() != bytes.size()) return vm.raise(ValueError, "multi-byte encodings are not supported");
    for (size_t byte = 0; byte < bytes.size(); ++byte) {
        encoding.map[byte] = characters[byte] == U'\uFFFD' ? -1 : static_cast<int>(characters[byte]);
    }
    return {};
}

int on_unknown_encoding(void* user, const char* name, XML_Encoding* encoding) {
    respond(user, [&](Vm& vm, Parser& /*parser*/) { return describe_encoding(vm, name, *encoding); });
    return static_cast<Parser*>(user)->has_failed ? XML_STATUS_ERROR : XML_STATUS_OK;
}

using Text = const char*;

}  // namespace

Status flush_text(Vm& vm, Parser& parser) {
    if (parser.text->size() == 0) return {};
    Str* text = Str::from_utf8(vm, parser.text->view());
    parser.text->length = 0;
    if (const Value handler = parser.handlers[kCharacterData]) TRY(call(vm, handler, text));
    return {};
}

void connect_basics(Parser& parser) {
    XML_SetUserData(parser.engine, &parser);
    XML_SetUnknownEncodingHandler(parser.engine, on_unknown_encoding, &parser);
    XML_SetEntityDeclHandler(parser.engine, on_entity_declaration);
    XML_SetStartElementHandler(parser.engine, on_start);
}

void connect(Parser& parser, Handler which) {
    // While it runs, Expat may call a handler without looking whether it is still there.
    if (parser.is_running && !parser.handlers[which]) return;
    const auto set = [&](auto setter, auto callback) {
        setter(parser.engine, parser.handlers[which] ? callback : nullptr);
    };
    switch (which) {
        case kCharacterData: return set(XML_SetCharacterDataHandler, on_characters);

        case kEndElement: return set(XML_SetEndElementHandler, on_end);
        case kProcessingInstruction:
            return set(XML_SetProcessingInstructionHandler, forward<kProcessingInstruction, Text, Text>);
        case kComment: return set(XML_SetCommentHandler, forward<kComment, Text>);
        case kDefault: return set(XML_SetDefaultHandler, forward_text<kDefault>);
        case kDefaultExpand: return set(XML_SetDefaultHandlerExpand, forward_text<kDefaultExpand>);
        case kStartCdataSection: return set(XML_SetStartCdataSectionHandler, forward<kStartCdataSection>);
        case kEndCdataSection: return set(XML_SetEndCdataSectionHandler, forward<kEndCdataSection>);
        case kStartNamespaceDecl:
            return set(XML_SetStartNamespaceDeclHandler, forward<kStartNamespaceDecl, Text, Text>);
        case kEndNamespaceDecl: return set(XML_SetEndNamespaceDeclHandler, forward<kEndNamespaceDecl, Text>);
        case kXmlDecl: return set(XML_SetXmlDeclHandler, forward<kXmlDecl, Text, Text, int>);
        case kStartDoctypeDecl:
            return set(XML_SetStartDoctypeDeclHandler, forward<kStartDoctypeDecl, Text, Text, Text, int>);
        case kEndDoctypeDecl: return set(XML_SetEndDoctypeDeclHandler, forward<kEndDoctypeDecl>);
        case kElementDecl: return set(XML_SetElementDeclHandler, on_element_declaration);
        case kAttlistDecl: return set(XML_SetAttlistDeclHandler, forward<kAttlistDecl, Text, Text, Text, Text, int>);
        case kUnparsedEntityDecl:
            return set(XML_SetUnparsedEntityDeclHandler, forward<kUnparsedEntityDecl, Text, Text, Text, Text, Text>);
        case kNotationDecl: return set(XML_SetNotationDeclHandler, forward<kNotationDecl, Text, Text, Text, Text>);
        case kSkippedEntity: return set(XML_SetSkippedEntityHandler, forward<kSkippedEntity, Text, int>);
        case kNotStandalone: return set(XML_SetNotStandaloneHandler, ask<kNotStandalone>);
        case kExternalEntityRef: return set(XML_SetExternalEntityRefHandler, on_external_entity);
        case kStartElement:  // these two are always connected
        case kEntityDecl:
        case kHandlerCount: return;
    }
}

}  // namespace fathom::expat
