// The declarations of TFLite and LiteRT, in opsem::tflite and opsem::litert.
#pragma once

#include "opsem/frameworks/tflite/arithmetic.hpp"
#include "opsem/frameworks/tflite/pool.hpp"
#include "opsem/frameworks/tflite/product.hpp"
#include "opsem/frameworks/tflite/quantize.hpp"
#include "opsem/op/operator.hpp"
