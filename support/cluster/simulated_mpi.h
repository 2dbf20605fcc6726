// Programs of release 1 may include this file. The simulator checks MPI's calls with no header.
#pragma once
