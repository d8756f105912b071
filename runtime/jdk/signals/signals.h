#pragma once

#include "runtime/threads/thread.h"

namespace shunt {

// Makes the thread's object, which a snapshot keeps. Throws JavaThrow.
void createSignalThread(Thread& thread);
// Starts the thread that hands signals to jdk.internal.misc.Signal and answers SIGQUIT with all stacks. Makes a write
// to a broken pipe or past the file size limit an error of that write alone. Throws JavaThrow.
void startSignalThread(Thread& thread);
// Gives the signals that Java code handles their default action again.
void releaseSignals();

}  // namespace shunt
