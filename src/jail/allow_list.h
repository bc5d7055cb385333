// Builds a seccomp filter, under which any call that it does not name fails with EPERM. Private to this folder.
#pragma once

#include <seccomp.h>
#include <sys/ioctl.h>

#include <cerrno>
#include <cstdint>
#include <initializer_list>

namespace fathom {

// Newer than some systems' headers, and the same on every architecture.
inline constexpr int kChangeModeWithFlags = 452;
// TCGETS2, whose header clashes with the C library's. From glibc 2.42 on, isatty() uses it.
inline constexpr uint64_t kGetWideTerminalSettings = 0x802C542A;

inline scmp_arg_cmp equals(unsigned argument, uint64_t value) { return {argument, SCMP_CMP_EQ, value, 0}; }
inline scmp_arg_cmp masks_to(unsigned argument, uint64_t bits, uint64_t value) {
    return {argument, SCMP_CMP_MASKED_EQ, bits, value};
}
inline scmp_arg_cmp lacks(unsigned argument, uint64_t bits) { return masks_to(argument, bits, 0); }

class AllowList {
public:
    AllowList() : filter_(seccomp_init(SCMP_ACT_ERRNO(EPERM))), error_(filter_ == nullptr ? ENOSYS : 0) {
        if (filter_ != nullptr) seccomp_attr_set(filter_, SCMP_FLTATR_API_SYSRAWRC, 1);
    }
    AllowList(const AllowList&) = delete;
    AllowList& operator=(const AllowList&) = delete;
    ~AllowList() { seccomp_release(filter_); }

    void allow(std::initializer_list<int> calls) {
        for (const int call : calls) allow_if(call, {});
    }
    void allow_if(int call, std::initializer_list<scmp_arg_cmp> conditions) { add(SCMP_ACT_ALLOW, call, conditions); }
    void allow_seeing_terminals() {
        for (const uint64_t request : {uint64_t{TCGETS}, kGetWideTerminalSettings}) {
            allow_if(SCMP_SYS(ioctl), {equals(1, request)});
        }
    }
    // They do nothing, and give this error. Zero looks like success.
    void answer(int error, std::initializer_list<int> calls) {
        for (const int call : calls) add(SCMP_ACT_ERRNO(error), call, {});
    }

    // Each returns zero, or an errno value.
    int install() { return error_ != 0 ? error_ : -seccomp_load(filter_); }
    int write_to(int descriptor) { return error_ != 0 ? error_ : -seccomp_export_bpf(filter_, descriptor); }

private:
    void add(uint32_t action, int call, std::initializer_list<scmp_arg_cmp> conditions) {
        if (error_ != 0 || call < 0) return;  // a call that this architecture lacks is negative
        error_ = -seccomp_rule_add_array(filter_, action, call, conditions.size(), conditions.begin());
    }

    scmp_filter_ctx filter_;
    int error_;
};

}  // namespace fathom
