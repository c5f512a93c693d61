#pragma once

namespace weighbridge {

/// Keeps a thread that must answer quickly from waiting for the allocator while another frees a million values.
/// To be called before many threads have been started.
void giveEachThreadItsOwnHeap();

/// Gives the system back what has been freed. The allocator would keep it, for each thread apart.
void returnFreedMemory();

}  // namespace weighbridge
