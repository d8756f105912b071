#pragma once

// Marks a global that the start-up snapshot saves and restores. It holds numbers, and addresses of metadata or of
// cells, but nothing of the process: no function, no lock and nothing from malloc. It has a constant initialiser.
#define SHUNT_SNAPSHOT_STATE [[gnu::section("snapshot_state")]] constinit
