// What the launcher and the line editor lend to the handling of Ctrl-C.
#pragma once

#include "os/console/api.h"

// `arm` runs in a signal handler. It should have the script's code call ms_interrupt_claim as soon as it can.
void ms_interrupt_on_arm(void (*arm)(void));

// Whether the script's code should raise now.
bool ms_interrupt_claim(void);

// `tidy` runs in a signal handler, before a second Ctrl-C ends the process.
void ms_interrupt_on_exit(void (*tidy)(void));
