// SQLite's calls back for a whole connection, which keep the limits and the sandbox, and also serve the program's own.
#include <algorithm>

#include "base/temporary_value.h"
#include "modules/sqlite/database.h"
#include "runtime/hooks.h"

namespace fathom::sqlite {
namespace {

constexpr int64_t kInstructionsPerPoll = 500;

// These would change a setting of the whole process.
bool is_global_pragma(const char* name) {
    constexpr const char* kNames[] = {"hard_heap_limit", "soft_heap_limit", "temp_store_directory",
                                      "data_store_directory"};
    return std::any_of(std::begin(kNames), std::end(kNames),
                       [&](const char* each) { return sqlite3_stricmp(name, each) == 0; });
}

Result<Value> text_or_none(Vm& vm, const char* text) {
    if (text == nullptr) return Value::none();
    return decode_text(vm, text, nullptr, nullptr);
}

Result<int> ask_authorizer(Vm& vm, Value authorizer, int action, std::span<const char* const, 4> details) {
    Value arguments[] = {Value::small_int(action), {}, {}, {}, {}};
    for (size_t index = 0; index < details.size(); ++index)
        arguments[index + 1] = TRY(text_or_none(vm, details[index]));
    const Value answer = TRY(call_with(vm, authorizer, Values(arguments)));
    if (!is_int(answer)) return SQLITE_DENY;
    const int64_t code = TRY(to_int64(vm, answer));
    if (code != static_cast<int>(code)) return vm.raise(OverflowError, "Python int too large to convert to C int");
    return static_cast<int>(code);
}

int authorize(void* /*data*/, int action, const char* first, const char* second, const char* schema,
              const char* trigger) {
    if (action == SQLITE_PRAGMA && second != nullptr && is_global_pragma(first)) return SQLITE_IGNORE;
    Call& call = *Call::current();
    if (call.owner == nullptr || !static_cast<Database*>(call.owner)->authorizer) return SQLITE_OK;
    int answer = SQLITE_DENY;
    call_sealed(call, [&](Vm& vm, Database& database) {
        const Value authorizer = database.authorizer;
        const char* const details[] = {first, second, schema, trigger};
        const Result<int> given = ask_authorizer(vm, authorizer, action, details);
        if (given.raised()) return report_failure(vm, authorizer);
        answer = given.value();
    });
    return answer;
}

int64_t poll_interval(const Database& database) {
    return database.progress_handler ? std::min(database.progress_interval, kInstructionsPerPoll)
                                     : kInstructionsPerPoll;
}

int note_progress(void* /*data*/) {
    Call& call = *Call::current();
    bool aborts = false;
    call_sealed(call, [&](Vm& vm, Database& database) {
        vm.poll(static_cast<size_t>(poll_interval(database)));
        // One of them may want to interrupt this.
        if (vm.steps() >= vm.internals().end_of_turn) sleep_thread(vm, 0);
        const Value handler = database.progress_handler;
        if (!handler || (database.progress_count += poll_interval(database)) < database.progress_interval) return;
        database.progress_count -= database.progress_interval;
        const Result<Value> answer = fathom::call(vm, handler);
        const Result<bool> truth = answer.raised() ? Result<bool>(Raised{}) : is_true(vm, answer.value());
        if (truth.raised()) report_failure(vm, handler);
        aborts = truth.raised() || truth.value();
    });
    return aborts || call.has_run_ended() ? 1 : 0;
}

int trace_statement(unsigned /*event*/, void* /*data*/, void* statement, void* /*text*/) {
    auto* prepared = static_cast<sqlite3_stmt*>(statement);
    char* expanded = sqlite3_expanded_sql(prepared);
    call_sealed(*Call::current(), [&](Vm& vm, Database& database) {
        const Value tracer = database.tracer;
        if (!tracer) return;
        if (expanded == nullptr) {
            (void)vm.raise(class_of(vm, Fault::Data), "Expanded SQL string exceeds the maximum string length");
            report_failure(vm, tracer);
        }
        const Result<Value> text = text_or_none(vm, expanded != nullptr ? expanded : sqlite3_sql(prepared));
        if (text.raised() || call(vm, tracer, text.value()).raised()) report_failure(vm, tracer);
    });
    sqlite3_free(expanded);
    return 0;
}

// What is left of the Host's last answer.
struct Entropy : Object {
    static const ClassSpec kClass;

    uint8_t bytes[256];
    size_t left;
};
constinit const ClassSpec Entropy::kClass = describe_class<Entropy>("entropy");

// SQLite's own generator is shared by the whole process, and by the workers that are forked from it.
bool fill_randomly(void* memory, size_t size) {
    Vm& vm = Call::current()->engine.vm;
    return Call::current()->outside([&] {
        const std::span<uint8_t> bytes(static_cast<uint8_t*>(memory), size);
        auto& entropy = vm.state<Entropy>();
        if (size > sizeof entropy.bytes) return vm.host().fill_with_entropy(bytes);
        if (entropy.left < size) {
            vm.host().fill_with_entropy(entropy.bytes);
            entropy.left = sizeof entropy.bytes;
        }
        std::copy_n(entropy.bytes + (entropy.left -= size), size, bytes.begin());
    });
}

void random_number(sqlite3_context* context, int /*count*/, sqlite3_value** /*arguments*/) {
    int64_t number = 0;
    fill_randomly(&number, sizeof number);
    // abs() would fail on the least of all.
    sqlite3_result_int64(context, std::max(number, -INT64_MAX));
}

void random_blob(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
    const int64_t size = std::max<int64_t>(sqlite3_value_int64(arguments[0]), 1);
    if (size > sqlite3_limit(sqlite3_context_db_handle(context), SQLITE_LIMIT_LENGTH, -1))
        return sqlite3_result_error_toobig(context);
    void* bytes = sqlite3_malloc(static_cast<int>(size));
    if (bytes != nullptr && fill_randomly(bytes, static_cast<size_t>(size))) {
        return sqlite3_result_blob(context, bytes, static_cast<int>(size), sqlite3_free);
    }
    sqlite3_free(bytes);
    sqlite3_result_error_nomem(context);
}

}  // namespace

int install_guards(Database& database) {
    struct Replacement {
        const char* name;
        int argument_count;
        void (*function)(sqlite3_context*, int, sqlite3_value**);
    };
    // The first two would give and take addresses.
    static constexpr Replacement kReplacements[] = {{"fts3_tokenizer", 1, nullptr},
                                                    {"fts3_tokenizer", 2, nullptr},
                                                    {"random", 0, random_number},
                                                    {"randomblob", 1, random_blob}};
    sqlite3* connection = database.connection();
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, nullptr);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);
    sqlite3_set_authorizer(connection, authorize, nullptr);
    sqlite3_commit_hook(
        connection, [](void* handle) { return static_cast<Handle*>(handle)->is_misordered ? 1 : 0; }, database.handle);
    set_progress_handler(database, Value::none(), 0);
    for (const auto& [name, count, function] : kReplacements) {
        const int code = sqlite3_create_function(connection, name, count, SQLITE_UTF8 | SQLITE_INNOCUOUS, nullptr,
                                                 function, nullptr, nullptr);
        if (code != SQLITE_OK) return code;
    }
    return SQLITE_OK;
}

void set_authorizer(Database& database, Value authorizer) {
    database.authorizer = authorizer.is_none() ? Value() : authorizer;
    // This makes it compile each statement again.
    sqlite3_set_authorizer(database.connection(), authorize, nullptr);
}

void set_progress_handler(Database& database, Value handler, int64_t interval) {
    database.progress_handler = handler.is_none() || interval <= 0 ? Value() : handler;
    database.progress_interval = interval;
    database.progress_count = 0;
    sqlite3_progress_handler(database.connection(), static_cast<int>(poll_interval(database)), note_progress, nullptr);
}

void set_tracer(Database& database, Value tracer) {
    database.tracer = tracer.is_none() ? Value() : tracer;
    sqlite3_trace_v2(database.connection(), database.tracer ? SQLITE_TRACE_STMT : 0, trace_statement, nullptr);
}

bool call_sealed(Call& call, FunctionRef<void(Vm&, Database&)> work) {
    return call.owner != nullptr && call.outside([&] {
        Vm& vm = call.engine.vm;
        vm.guard_stack();
        auto& database = static_cast<Database&>(*call.owner);
        const TemporaryValue sealed(vm, database.is_sealed, true);
        work(vm, database);
    });
}

void report_failure(Vm& vm, Value callable) {
    ExceptionObject& failure = vm.take_pending();
    if (!vm.state<State>().shows_tracebacks) return;
    const Result<Str*> shown = repr(vm, callable);
    if (shown.raised()) vm.take_pending();
    const Str& message =
        *format_text(vm, "Exception ignored on sqlite3 callback {}", shown.raised() ? vm.empty_str : shown.value());
    (void)vm.reraise(failure);
    report_unraisable(vm, {}, to_utf8(vm, message));
}

}  // namespace fathom::sqlite
