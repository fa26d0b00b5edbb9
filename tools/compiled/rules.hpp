// The rules that the catalog has loops for. Reading them off the declarations would add a third to each
// instruction set's compile time, so they are listed here, and catalog.cpp checks that none is missing.
#pragma once

#include "opsem/kernels/cast.hpp"
#include "opsem/kernels/convolve.hpp"
#include "opsem/kernels/divide.hpp"
#include "opsem/kernels/divide_variants.hpp"
#include "opsem/kernels/integral.hpp"
#include "opsem/kernels/lanes.hpp"
#include "opsem/kernels/prepared.hpp"
#include "opsem/kernels/quantize.hpp"
#include "opsem/kernels/quantized_arithmetic.hpp"
#include "opsem/kernels/requantize.hpp"
#include "opsem/kernels/scalar_rule.hpp"
#include "opsem/rules/arithmetic.hpp"
#include "opsem/rules/bfloat16_variants.hpp"
#include "opsem/rules/cast.hpp"
#include "opsem/rules/cast_variants.hpp"
#include "opsem/rules/compare.hpp"
#include "opsem/rules/convolve.hpp"
#include "opsem/rules/dequantize.hpp"
#include "opsem/rules/divide.hpp"
#include "opsem/rules/divide_variants.hpp"
#include "opsem/rules/exponential.hpp"
#include "opsem/rules/extremum.hpp"
#include "opsem/rules/fake_quantize.hpp"
#include "opsem/rules/flushing.hpp"
#include "opsem/rules/flushing_variants.hpp"
#include "opsem/rules/given_multiplier.hpp"
#include "opsem/rules/hazard_tests.hpp"
#include "opsem/rules/integral.hpp"
#include "opsem/rules/interpreted.hpp"
#include "opsem/rules/interpreted_tables.hpp"
#include "opsem/rules/logic.hpp"
#include "opsem/rules/power.hpp"
#include "opsem/rules/quantize.hpp"
#include "opsem/rules/quantized_activation.hpp"
#include "opsem/rules/quantized_arithmetic.hpp"
#include "opsem/rules/rectifier.hpp"
#include "opsem/rules/requantize.hpp"
#include "opsem/rules/shift.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::listed {

using namespace rules;

using Rules = RuleList<
    // rules/arithmetic.hpp
    AlwaysZero, Difference, DifferenceByNegatedByte, Identity, Magnitude, Negation, Product, ProductWithTruth,
    ScaledSum, ScaledSumFused, ScaledSumFusedSkippingZero, ScaledSumSkippingZero, ScaledSumStepwise,
    SignKeepingNan, SignKeepingZero, SignZeroOnNan, Sum,
    // rules/bfloat16_variants.hpp
    Bfloat16Flushing, Bfloat16Saturating, Bfloat16Truncating,
    // rules/cast.hpp
    Cast, SaturatingCast,
    // rules/cast_variants.hpp
    CastAnyBitSet, CastClampedToFloat16, CastHalfAway, CastIsPositive, CastLowWordIsPositive,
    CastMagnitudeIsPositive, CastNanToHighest, CastNearestOrLowest, CastRoundingOdd, CastSaturatingLate,
    CastSaturatingNibble, CastThroughSoftFloat16, CastTowardZero, CastWithOverflowGap, CastWithWrappedShift,
    CastWithinFloat32,
    // rules/compare.hpp
    Gap, GapUnlessEqual, IsAtLeast, IsAtMost, IsEqual, IsGreater, IsLess, IsNotLess, IsUnequal,
    OrderAgainstSigned, OrderAgainstUnsigned,
    // rules/convolve.hpp
    Accumulate,
    // rules/dequantize.hpp
    Dequantize, DequantizeByDoubleScale, DequantizeDistributed, DequantizeInt32, DequantizeWithoutZeroPoint,
    // rules/divide.hpp
    FloorDiv, FloorMod, TrueDiv, TruncDiv, TruncMod,
    // rules/divide_variants.hpp
    BoolDiv, FloorDivOrOnes, FloorDivStepwise, FloorModByAdding, FloorModByFormula, FloorModKeepingZero,
    FloorModViaDouble, FloorOfQuotient, FloorOfQuotientInDouble, ProductWithHalfReciprocal,
    ProductWithReciprocal, TruncDivOrOnes, TruncDivStepwise, TruncDivViaDouble, TruncModByFormula,
    TruncModByWrappedScalar, TruncModOrDividend, TruncModViaDouble, ZeroOnZeroDivisor,
    // rules/exponential.hpp
    ExponentialUnit, HyperbolicTangent, IsPositiveAsSigned, Logistic, LogisticUnit,
    // rules/extremum.hpp
    ClampTestingLowerFirst, ClampTestingUpperFirst, MaxIeee, MaxNanOrFirst, MaxNanOrSecond, MaxNumberOrFirst,
    MaxNumberOrSecond, MaxOrFirst, MaxOrSecond, MaxOtherZero, MinIeee, MinNanOrFirst, MinNanOrSecond,
    MinNumberOrFirst, MinNumberOrSecond, MinOrFirst, MinOrSecond, MinOtherZero, MinWithPositive,
    // rules/fake_quantize.hpp
    BinAsE4M3, BinAsE5M2, BinHalfAway, BinHalfEven, ClipToScale, FakeQuantize, QuantizeAndBack, Unbin,
    UnbinInFloat16<CastTowardZero>, UnbinInFloat16<CastWithWrappedShift>,
    // rules/flushing.hpp
    FloorDivByReciprocal, FloorDivFlushing, FloorModFlushing, FlushSubnormal, PowerByProducts,
    ProductFlushing, ProductWithReciprocalFlushing, ReciprocalIfTrue, TrueDivFlushing, TruncModFlushing,
    UnsignedPowerByProducts,
    // rules/flushing_variants.hpp
    CastDroppingBits, CastFlushing, CastFlushingToBfloat16, MaxNanFlushing, MaxNumberFlushing,
    MaxNumberOrFlushed, MaxOrFirstFlushing, MaxOrSecondFlushing, MinNanFlushing, MinNumberFlushing,
    MinNumberOrFlushed, MinOrFirstFlushing, MinOrSecondFlushing, SlopeBelowZeroFlushing,
    SlopeOnSignBitFlushing, SlopeUpToZeroFlushing,
    // rules/given_multiplier.hpp
    RescaleAsGiven, RescaleAsGivenInFloat,
    // rules/hazard_tests.hpp
    Above32767, BeyondBfloat16, CountBeyond31, CountBeyondWidth, EitherNan, ExponentialOverflows,
    FiniteFrom2To88, HugePowerNearOne, HugeQuotient, NanOperand, NegativeExponent, NegativeZero,
    NegativeZeroOverPositive, OddPowerOfSignedLimit, OnlyBit31Orders, OnlyBit31OrdersZero, OppositeZeros,
    Subnormal, ZeroDivisor, ZeroWithOddSlope,
    // rules/integral.hpp
    RoundByAddingHalf, RoundDown, RoundHalfAway, RoundHalfEven, RoundHalfEvenClearingZero, RoundTowardZero,
    RoundUp,
    // rules/interpreted.hpp
    DequantizeInBfloat16, DequantizeInFloat16, DequantizeInFloat32, DequantizeToBfloat16, DifferenceOfReals,
    DifferenceOfRounded, ProductByFraction, ProductWithConstant, QuantizeByBfloat16Reciprocal,
    QuantizeByFloat16Reciprocal, QuantizeByRoundedReciprocal, QuantizeInBfloat16, RectifiedAsStored,
    RescaleByFraction, RoundedDifference, RoundedSum, ScaleAndSaturate, ScaleThenZeroPoint, ScaleWithOffset,
    ShiftedSumWithConstant, SumOfRounded, SumWithConstant, WidenByFraction, WidenByHighHalf,
    // rules/interpreted_tables.hpp
    BaseAndSlope, EntryOfByte, ExponentPlusMantissa, ExponentTimesMantissa,
    // rules/logic.hpp
    BothTrue, Choice, ChoiceByProducts, ChoiceClearingOtherZero, ChoiceClearingZero, EitherTrue, IsFalse,
    OneTrue,
    // rules/power.hpp
    ExactFloatPower, ExactPower, ExactUnsignedPower, FloatPower, PowerInDouble, PowerInDoubleOrZero,
    PowerInFloat, PowerOrClampedProducts, PowerOrProducts, PowerOrRoot, PowerOrRoots, PowerOverflowingEarly,
    WrappingPower, WrappingPowerOfSixBits,
    // rules/quantize.hpp
    FindRange, QuantizeByReciprocal, QuantizeHalfAway, QuantizeHalfAwayInDouble, QuantizeHalfEven,
    QuantizeTruncating, QuantizeUnrounded,
    // rules/quantized_activation.hpp
    LogisticByInterpolation, LogisticInDouble, LogisticInFixedPoint, LogisticInFloat,
    // rules/quantized_arithmetic.hpp
    FixedPointSum, FusedSum, MeanByDividedMultiplier, MeanInFloat, MeanWithRoundedOffset, RescaledProduct,
    RescaledProductThroughInt16, RescaledSum, RescaledSumShiftingFirst, RescaledSumShiftingLast, ShiftedSum,
    // rules/rectifier.hpp
    SlopeBelowZero, SlopeBelowZeroClearingZero, SlopeByExtremum, SlopeByParts, SlopeByProducts, SlopeUpToZero,
    Threshold, ThresholdByProduct, ThresholdByProducts,
    // rules/requantize.hpp
    Requantize,
    // rules/shift.hpp
    ShiftLeftClamped, ShiftLeftOrZero, ShiftRightArithmetic, ShiftRightClamped, ShiftRightLogical>;

}  // namespace detail::listed
OPSEM_END_NAMESPACE
