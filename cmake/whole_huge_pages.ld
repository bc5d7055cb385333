/* An addition to the linker's own script: the machine code starts and ends at a multiple of 2 MiB, so that all of it can
   go in huge pages, and no data with it. See src/workers/child/code_pages.h. */
SECTIONS { . = ALIGN(2M); } INSERT BEFORE .init;
SECTIONS { .code_padding : { BYTE(0); . = ALIGN(2M); } } INSERT AFTER .fini;
