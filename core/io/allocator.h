#pragma once

namespace weighbridge {

/// For a program that lives long and must answer quickly. Each thread gets a heap of its own, so that none waits while
/// another frees a million values, and large blocks go back to the system as they are freed. Call it before many
/// threads have been started.
void tuneAllocatorForWindow();

/// Gives the system back what has been freed. The allocator would keep it, for each thread apart.
void returnFreedMemory();

}  // namespace weighbridge
