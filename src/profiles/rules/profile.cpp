// The list of profiles.
#include "profiles/rules/profile.h"

namespace fathom::profiles {

extern const Profile kCpython39, kCpython310, kCpython311, kCpython312, kClr32, kClr64;

std::span<const Profile* const> all_profiles() {
    static constexpr const Profile* kAll[] = {&kCpython39, &kCpython310, &kCpython311, &kCpython312, &kClr32, &kClr64};
    return kAll;
}

const Profile* find_profile(std::string_view name) {
    for (const Profile* profile : all_profiles()) {
        if (profile->name == name) return profile;
    }
    return nullptr;
}

}  // namespace fathom::profiles
