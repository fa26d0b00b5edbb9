// The declarations of OpenVINO, in opsem::openvino.
#pragma once

#include "opsem/frameworks/openvino/divide.hpp"
#include "opsem/frameworks/openvino/quantize.hpp"
#include "opsem/op/operator.hpp"
