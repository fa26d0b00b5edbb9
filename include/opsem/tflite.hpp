// The declarations of TFLite and LiteRT, in opsem::tflite and opsem::litert.
#pragma once

#include "opsem/frameworks/tflite/all.hpp"
