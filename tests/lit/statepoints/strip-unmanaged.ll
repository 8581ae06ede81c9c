; One managed function, even the first of its module, lets a collection happen below all the others.
; RUN: verify-pass opt rewrite-statepoints-for-gc %s | FileCheck %s

; CHECK: define void @caller() {
; CHECK: declare void @callee(){{$}}
define void @managed() gc "statepoint-example" {
  call void @callee()
  ret void
}
define void @caller() memory(none) {
  call void @managed()
  ret void
}
declare void @callee() memory(none)
