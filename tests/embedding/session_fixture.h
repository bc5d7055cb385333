// Runs a test on a session in this process, and on a jailed one.
#pragma once

#include <fathom/fathom.h>
#include <gtest/gtest.h>

class SessionTest : public testing::TestWithParam<bool> {
protected:
    fathom::Session open(const fathom::SessionOptions& options = {}) {
        if (!GetParam()) return fathom::Interpreter(options);
        return pool().session(options);
    }

    fathom::Session load(const std::string& dump, const fathom::SessionOptions& options = {}) {
        if (!GetParam()) return fathom::Interpreter::load(dump, options);
        return pool().load(dump, options);
    }

    static std::string exception_of(const fathom::Result& result) {
        return result.exception ? result.exception->type + ": " + result.exception->message : "none";
    }

private:
    fathom::Pool& pool() { return pool_ ? *pool_ : pool_.emplace(fathom::PoolOptions{.workers = 1}); }

    std::optional<fathom::Pool> pool_;
};
