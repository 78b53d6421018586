#include "src/plan/queries.h"

#include <climits>

#include "src/model/entries.h"
#include "src/plan/decode.h"

namespace mpifuzz {
namespace {

Operand CountOrUndefined(int64_t value, Form form) {
  return form == Form::kInt && value > INT_MAX ? Named(Constant::kUNDEFINED) : Number(value);
}

// `unit` is what one copy holds, in the same measure as `amount`.
void GetCount(Builder& builder, Form form, Operand status, Operand type, int64_t amount, int64_t unit) {
  const Operand count = builder.Declare("count", CountType(form));
  builder.Call(Function::kGet_count, form, AddressOf(status), type, AddressOf(count));
  const Operand expected = amount == 0          ? Number(0)
                           : amount % unit != 0 ? Named(Constant::kUNDEFINED)
                                                : CountOrUndefined(amount / unit, form);
  builder.Expect(Subject::kCount, count, expected);
}

void GetElements(Builder& builder, Form form, Operand status, Operand type, int64_t fewest, int64_t most) {
  const Operand elements = builder.Declare("elements", CountType(form));
  builder.Call(Function::kGet_elements, form, AddressOf(status), type, AddressOf(elements));
  if (fewest == most) {
    builder.Expect(Subject::kElements, elements, Number(most));
  } else {
    builder.Check(Op::kExpectRange, Subject::kElements, elements, Number(fewest), Number(most));
  }
}

std::pair<Operand, Operand> GetBounds(Builder& builder, Function function, Form form, Operand type) {
  const bool is_true = function == Function::kType_get_true_extent;
  const Operand lb = builder.Declare(is_true ? "true_lb" : "lb", AddressType(form));
  const Operand extent = builder.Declare(is_true ? "true_extent" : "extent", AddressType(form));
  builder.Call(function, form, type, AddressOf(lb), AddressOf(extent));
  return {lb, extent};
}

void AskExtent(Builder& builder, const Query& query, Operand type) {
  const Shape& shape = builder.types().ShapeOf(query.type);
  const auto [lb, extent] = GetBounds(builder, Function::kType_get_extent, query.form, type);
  if (shape.bounds_agreed) {
    builder.Expect(Subject::kExtent, extent, Number(shape.Extent()));
    builder.Expect(Subject::kExtent, lb, Number(shape.bounds.lower));
  } else if (shape.bounds_follow_a_reading) {
    const auto under = [&](Reading reading) {
      return Number(builder.types().BoundsUnder(query.type, reading).Extent());
    };
    builder.Check(Op::kExpectOneOf, Subject::kDisputedExtent, extent, under(Reading::kStandard),
                  under(Reading::kSpans), under(Reading::kPaddedSpans));
  }
}

void SetElements(Builder& builder, const Query& query, Operand type) {
  const Operand status = builder.Declare("status", CType::kStatus);
  // MPI_Status_set_elements_c came a version later than the other _c calls; the _x form does the same.
  const Form form = query.form == Form::kC ? Form::kX : query.form;
  builder.Call(Function::kStatus_set_elements, form, AddressOf(status), type, Number(query.elements));
  GetElements(builder, query.form, status, type, query.elements, query.elements);
  GetCount(builder, LargeForm(query.form == Form::kC), status, type, query.elements,
           builder.types().ShapeOf(query.type).elements);
}

}  // namespace

void LowerQuery(Builder& builder, Handles& handles, const Query& query) {
  const Shape& shape = builder.types().ShapeOf(query.type);
  const Operand type = handles.Built(query.type);
  switch (query.verb) {
    case Question::kSize: {
      const Operand size = builder.Declare("size", CountType(query.form));
      builder.Call(Function::kType_size, query.form, type, AddressOf(size));
      return builder.Expect(Subject::kSize, size, CountOrUndefined(shape.bytes, query.form));
    }
    case Question::kExtent:
      return AskExtent(builder, query, type);
    case Question::kTrueExtent: {
      const auto [lb, extent] = GetBounds(builder, Function::kType_get_true_extent, query.form, type);
      if (!shape.true_bounds_agreed) return;
      builder.Expect(Subject::kTrueExtent, extent, Number(shape.true_bounds.Extent()));
      return builder.Expect(Subject::kTrueExtent, lb, Number(shape.true_bounds.lower));
    }
    case Question::kEnvelope:
      return GetEnvelope(builder, query, type);
    case Question::kContents:
      return GetContents(builder, query, type);
    case Question::kSetElements:
      return SetElements(builder, query, handles.Committed(query.type));
  }
}

void AssumeExtent(Builder& builder, Handles& handles, TypeId type) {
  const Operand extent =
      GetBounds(builder, Function::kType_get_extent, Form::kInt, handles.Built(type)).second;
  builder.Add(Op::kAssume, extent, Number(builder.types().ShapeOf(type).Extent()));
}

void AskStatus(Builder& builder, const Transfer& transfer, Operand status, Operand type) {
  if (transfer.get_count == Asked::kNo && transfer.get_elements == Asked::kNo) return;
  const TypeTable& types = builder.types();
  const Side& into = transfer.into;
  if (transfer.get_count != Asked::kNo) {
    const int64_t unit =
        into.join == Join::kNone ? types.ShapeOf(into.pieces[0].type).bytes : BytesOf(types, into);
    GetCount(builder, FormOf(transfer.get_count), status, type, BytesOf(types, transfer.from), unit);
  }
  if (transfer.get_elements == Asked::kNo) return;
  // Libraries count a pair as one element or as two.
  int64_t elements = 0, in_pairs = 0;
  for (const Piece& piece : transfer.from.pieces) {
    const Shape& shape = types.ShapeOf(piece.type);
    elements += piece.count * shape.elements;
    if (!shape.has_pairs || piece.count == 0) continue;
    for (const Run& run : types.RunsOf(piece.type)) {
      if (run.listed != run.basic) in_pairs += piece.count * (run.bytes / LeafOf(run.Basic()).bytes);
    }
  }
  GetElements(builder, FormOf(transfer.get_elements), status, type, elements - in_pairs / 2, elements);
}

}  // namespace mpifuzz
