// The declarations of OpenVINO, in opsem::openvino.
#pragma once

#include "opsem/frameworks/openvino/all.hpp"
