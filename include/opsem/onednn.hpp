// The declarations of oneDNN, in opsem::onednn.
#pragma once

#include "opsem/frameworks/onednn/all.hpp"
