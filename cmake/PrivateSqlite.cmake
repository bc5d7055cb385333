# Makes fathom::sqlite, a copy of the machine's static SQLite in which every symbol has another name. Fathom replaces
# SQLite's allocator, mutexes and files, which are settings of the whole library, so a program that embeds Fathom must
# not share it. The few calls that would still reach the system go to src/modules/sqlite/engine/settings.cpp instead.

set(sqlite_folder ${PROJECT_BINARY_DIR}/sqlite)
set(private_sqlite ${sqlite_folder}/libfathom_sqlite.a)

function(fathom_copy_sqlite original)
    execute_process(COMMAND ${CMAKE_NM} --extern-only --defined-only --format=posix ${original}
                    OUTPUT_VARIABLE listing ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "\n[A-Za-z0-9_]+ " names "\n${listing}")
    list(TRANSFORM names STRIP)
    list(REMOVE_DUPLICATES names)
    set(renamings "")
    set(macros "")
    foreach(name IN LISTS names)
        string(APPEND renamings "${name} fathom_${name}\n")
        if(name MATCHES "^sqlite3_")
            string(APPEND macros "#define ${name} fathom_${name}\n")
        endif()
    endforeach()
    foreach(name dlclose dlerror dlopen dlsym localtime_r pthread_create)
        string(APPEND renamings "${name} fathom_sqlite_${name}\n")
    endforeach()
    file(CONFIGURE OUTPUT ${sqlite_folder}/renamings.txt CONTENT "${renamings}")
    file(CONFIGURE OUTPUT ${sqlite_folder}/private_sqlite3.h CONTENT "#pragma once\n${macros}#include <sqlite3.h>\n")
    execute_process(COMMAND ${CMAKE_OBJCOPY} --enable-deterministic-archives --redefine-syms=${sqlite_folder}/renamings.txt
                            ${original} ${private_sqlite}.new COMMAND_ERROR_IS_FATAL ANY)
    file(COPY_FILE ${private_sqlite}.new ${private_sqlite} ONLY_IF_DIFFERENT)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
endfunction()

fathom_copy_sqlite(${FATHOM_sqlite3_STATIC})
add_library(fathom::sqlite INTERFACE IMPORTED)
target_include_directories(fathom::sqlite INTERFACE ${sqlite_folder} ${FATHOM_sqlite3_INCLUDE})
target_link_libraries(fathom::sqlite INTERFACE ${private_sqlite})
