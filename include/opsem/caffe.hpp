// The declarations of Caffe, in opsem::caffe.
#pragma once

#include "opsem/frameworks/caffe/all.hpp"
