// The declarations of TensorFlow, in opsem::tensorflow.
#pragma once

#include "opsem/frameworks/tensorflow/all.hpp"
