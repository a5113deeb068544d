#pragma once

#include "model/type.h"

#include <string>

namespace clyde {

/// A site's detail. Its values are the operands, in their order.
struct OverflowDetail {
    enum class Form { Arithmetic, WidenedProduct, NarrowProduct, FromFloat, FromId };

    Form form = Form::Arithmetic;
    /// One of + - * <<, where `-` with one operand negates. For a float, the function that rounds
    /// it.
    std::string op;
    /// Of the result.
    Scalar scalar = Scalar::Int;
    /// The result is then widened, which comes too late.
    bool isWidened = false;
};

} // namespace clyde
