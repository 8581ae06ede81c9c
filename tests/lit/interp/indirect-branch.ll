; A pass that splits an edge of an indirectbr changes its destination, and not the address it is given.
; RUN: not verify-pass compare %s | FileCheck %s
; CHECK: refuted
; CHECK: indirectbr to an address that is not among its destinations

define i8 @src(i1 noundef %c) {
entry:
  %to = select i1 %c, ptr blockaddress(@src, %one), ptr blockaddress(@src, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i8 1
two:
  ret i8 2
}

define i8 @tgt(i1 noundef %c) {
entry:
  %to = select i1 %c, ptr blockaddress(@tgt, %one), ptr blockaddress(@tgt, %two)
  indirectbr ptr %to, [label %split, label %two]
split:
  br label %one
one:
  ret i8 1
two:
  ret i8 2
}
