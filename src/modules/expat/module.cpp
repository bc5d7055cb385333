// The `_fathom_expat` module: parsers, and feeding them. lib/stand_ins/pyexpat.py adds the constants.
#include "runtime/binding/module.h"

#include <algorithm>

#include "modules/expat/parser.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"

namespace fathom {
namespace expat {
namespace {

constexpr size_t kPieceSize = size_t{1} << 20;
constexpr size_t kFirstTextCapacity = 8192;
// Expat walks up to the root for each token.
constexpr size_t kMostAncestors = 32;

// Null for null.
Result<const char*> terminated(Vm& vm, const Str* text) {
    if (text == nullptr) return nullptr;
    const std::string_view bytes = to_utf8(vm, *text);
    if (bytes.find('\0') != std::string_view::npos) return vm.raise(ValueError, "embedded null character");
    char* copy = ByteBuffer::create(vm, bytes.size() + 1)->data<char>();
    bytes.copy(copy, bytes.size());
    return copy;
}

// ---- Making parsers

Parser* start_parser(Vm& vm, Parser* root) {
    auto* parser = vm.make<Parser>();
    parser->vm = &vm;
    parser->root = root != nullptr ? root : parser;
    if (root == nullptr) parser->blocks = List::create(vm);
    parser->text = ByteArray::create(vm, {});
    parser->text_capacity = kFirstTextCapacity;
    allocate_for(*parser);
    return parser;
}

Result<Parser*> create_parser(Vm& vm, Str* encoding, Str* separator, Value names) {
    if (separator != nullptr && to_utf8(vm, *separator).size() > 1) {
        return vm.raise(ValueError, "namespace_separator must be at most one character, omitted, or None");
    }
    if (!names.is_absent_or_none() && !names.is<Dict>()) return vm.raise(TypeError, "intern must be a dictionary");
    const char* encoding_name = TRY(terminated(vm, encoding));
    const char* separator_text = TRY(terminated(vm, separator));
    Parser* parser = start_parser(vm, nullptr);
    parser->names = names ? names.try_as<Dict>() : Dict::create(vm);
    parser->engine = XML_ParserCreate_MM(encoding_name, &kMemory, separator_text);
    XML_SetHashSalt(parser->engine, 1);  // or it would ask the system for one
    connect_basics(*parser);
    return parser;
}

Result<Parser*> create_entity_parser(Vm& vm, Parser& self, Str* context, Str* encoding) {
    const char* context_text = TRY(terminated(vm, context));
    const char* encoding_name = TRY(terminated(vm, encoding));
    if (self.ancestor_count == kMostAncestors) {
        return vm.raise(RecursionError, "external entities are nested more than {} deep", kMostAncestors);
    }
    TRY(take_back_declarations(vm, self));
    Parser* parser = start_parser(vm, self.root);
    parser->ancestor_count = self.ancestor_count + 1;
    parser->is_shut_out = context == nullptr && !self.is_lending;
    if (context == nullptr && self.is_lending) self.borrower = parser;
    parser->engine = XML_ExternalEntityParserCreate(self.engine, context_text, encoding_name);
    if (parser->engine == nullptr) return vm.raise_memory_error();
    connect_basics(*parser);
    copy_slots(parser->handlers, self.handlers, kHandlerCount);
    parser->names = self.names;
    parser->text_capacity = self.text_capacity;
    parser->holds_text = self.holds_text;
    parser->orders_attributes = self.orders_attributes;
    parser->omits_default_attributes = self.omits_default_attributes;
    parser->shows_prefixes = self.shows_prefixes;
    return parser;
}

// ---- Parsing

Status feed_piece(Vm& vm, Parser& self, std::string_view piece, bool is_final) {
    self.root->total_input += piece.size();
    limit_entities(*self.root);
    self.input += piece.size();
    allocate_for(self);
    const auto note_stop = [&self] { self.was_stopped = true; };
    const Budget::Repair repair(vm, note_stop);
    self.is_running = true;
    const XML_Status status = [&] {
        const Budget::InLibrary in_library(vm, true);
        return XML_Parse(self.engine, piece.data(), static_cast<int>(piece.size()), is_final ? 1 : 0);
    }();
    self.is_running = false;
    self.is_finished |= is_final && status != XML_STATUS_ERROR;
    if (self.root->has_entities) vm.check_time();  // what they add counts no steps
    if (std::exchange(self.has_failed, false)) return Raised{};
    if (status != XML_STATUS_ERROR) return {};
    const XML_Error code = XML_GetErrorCode(self.engine);
    if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) vm.poll(kPieceSize / 16);  // entities added a piece or more
    return raise_parse_error(vm, self, code, XML_ErrorString(code));
}

Status feed(Vm& vm, Parser& self, std::string_view data, bool is_final) {
    constexpr size_t kLargestPiece = size_t{1} << 29;
    if (self.was_stopped)
        return vm.raise(RuntimeError, "a parser cannot be fed after a stop in the middle of its input");
    if (self.is_running) return vm.raise(RuntimeError, "a parser cannot be fed while it is parsing");
    if (self.is_shut_out) {
        return vm.raise(RuntimeError, "the parser of a parameter entity can be fed only by the handler that made it");
    }
    do {
        // Expat reads an unfinished token again with each piece, so pieces grow with it.
        const auto done = static_cast<size_t>(std::max<XML_Index>(XML_GetCurrentByteIndex(self.engine), 0));
        const size_t unfinished = self.input - std::min(done, self.input);
        const std::string_view piece = data.substr(0, std::clamp(unfinished, kPieceSize, kLargestPiece));
        data.remove_prefix(piece.size());
        vm.poll(1 + (unfinished + piece.size()) / 16);
        TRY(feed_piece(vm, self, piece, is_final && data.empty()));
    } while (!data.empty());
    return {};
}

Result<int> parse(Vm& vm, Parser& self, Value data, bool is_final) {
    if (data.is<Str>()) {
        data = TRY(encode_text(vm, data.as<Str>(), nullptr, nullptr));
        allocate_for(self);
        XML_SetEncoding(self.engine, "utf-8");
    }
    TRY(feed(vm, self, TRY(buffer_of(vm, data)).view(), is_final));
    TRY(flush_text(vm, self));
    return 1;
}

Result<int> parse_file(Vm& vm, Parser& self, Value file) {
    constexpr int kReadSize = 2048;
    const Value read = TRY(find_attribute(vm, file, vm.name("read")));
    if (!read) return vm.raise(TypeError, "argument must have 'read' attribute");
    for (bool is_final = false; !is_final;) {
        const Value data = TRY(call(vm, read, Value::small_int(kReadSize)));
        if (!data.is<Bytes>() && !data.is<ByteArray>()) {
            return vm.raise(TypeError, "read() did not return a bytes object (type={})", vm.type_of(data));
        }
        const std::string_view bytes = TRY(buffer_of(vm, data)).view();
        is_final = bytes.empty();
        TRY(feed(vm, self, bytes, is_final));
    }
    TRY(flush_text(vm, self));
    return 1;
}

// ---- Settings

Status set_base(Vm& vm, Parser& self, Str& base) {
    const char* text = TRY(terminated(vm, &base));
    allocate_for(self);
    XML_SetBase(self.engine, text);
    return {};
}

Value get_base(Vm& vm, Parser& self) {
    const char* base = XML_GetBase(self.engine);
    return base != nullptr ? Str::from_utf8(vm, base) : Value::none();
}

Value get_input_context(Vm& vm, Parser& self) {
    int offset = 0;
    int size = 0;
    const char* buffer = self.is_running ? XML_GetInputContext(self.engine, &offset, &size) : nullptr;
    return buffer != nullptr && offset >= 0 && offset <= size ? Bytes::create(vm, {buffer + offset, buffer + size})
                                                              : Value::none();
}

int set_entity_parsing(Vm& /*vm*/, Parser& self, int64_t mode) {
    const int64_t known = std::clamp<int64_t>(mode, XML_PARAM_ENTITY_PARSING_NEVER, XML_PARAM_ENTITY_PARSING_ALWAYS);
    return XML_SetParamEntityParsing(self.engine, static_cast<XML_ParamEntityParsing>(known));
}

Status use_foreign_dtd(Vm& vm, Parser& self, bool uses) {
    const XML_Error code = XML_UseForeignDTD(self.engine, uses ? XML_TRUE : XML_FALSE);
    return code == XML_ERROR_NONE ? Status() : raise_parse_error(vm, self, code, XML_ErrorString(code));
}

// Since 2.6, Expat may put off reading an unfinished token again until much more input has come.
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 6
void set_deferral(Vm& /*vm*/, Parser& self, bool defers) {
    XML_SetReparseDeferralEnabled(self.engine, defers ? XML_TRUE : XML_FALSE);
    self.is_eager = !defers;
}
bool get_deferral(Vm& /*vm*/, Parser& self) { return !self.is_eager; }
#else
void set_deferral(Vm& /*vm*/, Parser& /*self*/, bool /*defers*/) {}
bool get_deferral(Vm& /*vm*/, Parser& /*self*/) { return false; }
#endif

Raised refuse_deletion(Vm& vm) { return vm.raise(RuntimeError, "Cannot delete attribute"); }

Status set_handler(Vm& vm, Parser& self, Handler which, Value handler) {
    if (!handler) return refuse_deletion(vm);
    if (which == kCharacterData) TRY(flush_text(vm, self));
    self.handlers[which] = handler.is_none() ? Value() : handler;
    connect(self, which);
    return {};
}

template <Handler Which>
Value read_handler(Vm& /*vm*/, Parser& self) {
    return self.handlers[Which].or_none();
}

template <Handler Which>
Status write_handler(Vm& vm, Parser& self, Value handler) {
    return set_handler(vm, self, Which, handler);
}

template <bool Parser::*Flag>
Status set_flag(Vm& vm, Parser& self, Value value) {
    if (!value) return refuse_deletion(vm);
    self.*Flag = TRY(is_true(vm, value));
    if (Flag == &Parser::shows_prefixes) XML_SetReturnNSTriplet(self.engine, self.shows_prefixes ? 1 : 0);
    return self.holds_text ? Status() : flush_text(vm, self);
}

template <FixedText Name, bool Parser::*Flag>
consteval Definition flag() {
    return property<Name, binder::read_member<Flag>, set_flag<Flag>>();
}

Status set_text_capacity(Vm& vm, Parser& self, Value value) {
    if (!value) return refuse_deletion(vm);
    if (!is_int(value)) return vm.raise(TypeError, "buffer_size must be an integer");
    const int64_t size = TRY(to_int64(vm, value));
    if (size <= 0) return vm.raise(ValueError, "buffer_size must be greater than zero");
    if (size > INT32_MAX) return vm.raise(ValueError, "buffer_size must not be greater than {}", INT32_MAX);
    if (static_cast<size_t>(size) != self.text_capacity) TRY(flush_text(vm, self));
    self.text_capacity = static_cast<size_t>(size);
    return {};
}

size_t count_held_text(Vm& /*vm*/, Parser& self) { return self.text->size(); }

template <auto Query>
int64_t query(Vm& /*vm*/, Parser& self) {
    return static_cast<int64_t>(Query(self.engine));
}

#define FATHOM_AS_PROPERTY(name)                                                                                  \
    k##name == kDefaultExpand ? property<"DefaultHandlerExpand", read_handler<k##name>, write_handler<k##name>>() \
                              : property<#name "Handler", read_handler<k##name>, write_handler<k##name>>(),

constexpr Definition kDefinitions[] = {
    method<"Parse(self, data, isfinal=False, /)", parse>(),
    method<"ParseFile(self, file, /)", parse_file>(),
    method<"SetBase(self, base, /)", set_base>(),
    method<"GetBase(self, /)", get_base>(),
    method<"GetInputContext(self, /)", get_input_context>(),
    method<"ExternalEntityParserCreate(self, context, encoding=?, /)", create_entity_parser>(),
    method<"SetParamEntityParsing(self, flag, /)", set_entity_parsing>(),
    method<"UseForeignDTD(self, flag=True, /)", use_foreign_dtd>(),
    method<"SetReparseDeferralEnabled(self, enabled, /)", set_deferral>(),
    method<"GetReparseDeferralEnabled(self, /)", get_deferral>(),
    property<"ErrorCode", query<XML_GetErrorCode>>(),
    property<"ErrorLineNumber", query<XML_GetCurrentLineNumber>>(),
    property<"ErrorColumnNumber", query<XML_GetCurrentColumnNumber>>(),
    property<"ErrorByteIndex", query<XML_GetCurrentByteIndex>>(),
    property<"CurrentLineNumber", query<XML_GetCurrentLineNumber>>(),
    property<"CurrentColumnNumber", query<XML_GetCurrentColumnNumber>>(),
    property<"CurrentByteIndex", query<XML_GetCurrentByteIndex>>(),
    flag<"buffer_text", &Parser::holds_text>(),
    flag<"ordered_attributes", &Parser::orders_attributes>(),
    flag<"specified_attributes", &Parser::omits_default_attributes>(),
    flag<"namespace_prefixes", &Parser::shows_prefixes>(),
    property<"buffer_size", binder::read_member<&Parser::text_capacity>, set_text_capacity>(),
    property<"buffer_used", count_held_text>(),
    member<"intern", &Parser::names>(),
    FATHOM_EXPAT_HANDLERS(FATHOM_AS_PROPERTY)};

#undef FATHOM_AS_PROPERTY

Value describe_error(Vm& vm, int64_t code) {
    const bool is_known = code > 0 && code <= XML_ERROR_AMPLIFICATION_LIMIT_BREACH;
    return is_known ? Str::from_ascii(vm, XML_ErrorString(static_cast<XML_Error>(code))) : Value::none();
}

constexpr Definition kFunctions[] = {
    function<"ParserCreate(encoding=None, namespace_separator=None, intern=?)", create_parser>(),
    function<"ErrorString(code, /)", describe_error>(),
};

}  // namespace

constinit const ClassSpec Parser::kClass = describe_class<Parser>("pyexpat.xmlparser", kDefinitions);

// Entities need not call back, so this is what bounds the time between polls. Expat counts `&lt;` and its like too,
// which add at most a quarter.
void limit_entities(Parser& root) {
    // Entities within entities can be tiny, which makes each byte slow.
    const unsigned allowance_bytes = root.referring_entities != 0 ? 1 << 20 : 8 << 20;
    XML_SetBillionLaughsAttackProtectionActivationThreshold(root.engine, allowance_bytes);
    const auto allowance = static_cast<float>(allowance_bytes);
    const auto input = static_cast<float>(root.total_input + 1);
    const float share = root.has_entities ? std::min(input / 4, allowance) : input / 4;
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(root.engine,
                                                             std::min(1 + (allowance + share) / input, 100.0F));
}

Status take_back_declarations(Vm& vm, Parser& lender) {
    vm.guard_stack();
    while (Parser* borrower = lender.borrower) {
        if (borrower->input != 0 && !borrower->is_finished) TRY(feed(vm, *borrower, "", true));
        borrower->is_shut_out = true;
        if (lender.borrower == borrower) lender.borrower = nullptr;
    }
    return {};
}

Raised raise_parse_error(Vm& vm, Parser& parser, XML_Error code, std::string_view reason) {
    const XML_Size line = XML_GetCurrentLineNumber(parser.engine);
    const XML_Size column = XML_GetCurrentColumnNumber(parser.engine);
    const Value error =
        TRY(call(vm, TRY(ExpatError::get(vm)), format_text(vm, "{}: line {}, column {}", reason, line, column)));
    TRY(set_attribute(vm, error, vm.name("code"), Value::small_int(int{code})));
    TRY(set_attribute(vm, error, vm.name("lineno"), Value::small_int(line)));
    TRY(set_attribute(vm, error, vm.name("offset"), Value::small_int(column)));
    return error.is<ExceptionObject>() ? vm.raise(error.as<ExceptionObject>()) : ExpatError::raise(vm, "{}", reason);
}

}  // namespace expat

Status initialize_expat(Vm& vm, Module& module) {
    module.add_functions(vm, expat::kFunctions);
    module.add(vm, "XMLParserType", &vm.type<expat::Parser>());
    module.add(vm, "ExpatError", TRY(expat::ExpatError::get(vm)));
    module.add(vm, "EXPAT_VERSION", Str::from_ascii(vm, XML_ExpatVersion()));
    List* features = List::create(vm);
    for (const XML_Feature* each = XML_GetFeatureList(); each->feature != XML_FEATURE_END; ++each) {
        features->append(vm, Tuple::of(vm, Str::from_ascii(vm, each->name), make_int(vm, each->value)));
    }
    module.add(vm, "features", features);
    return {};
}

}  // namespace fathom
