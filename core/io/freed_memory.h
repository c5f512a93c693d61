#pragma once

namespace weighbridge {

/// Gives the system back what has been freed. The allocator would keep it, for each thread apart.
void returnFreedMemory();

}  // namespace weighbridge
