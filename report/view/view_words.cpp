#include "report/view/view_words.hpp"

namespace sitekeep::report {

const ViewWords& view_words(std::string_view language) {
  static constexpr ViewWords kEnglish{
      .language = "en",
      .report = "Report",
      .fetched = "Viewing copy, fetched",
      .confirmed = "Viewing copy, confirmed unchanged",
      .reused = "Viewing copy, reused from a cache and not fetched in this capture",
      .imported = "Viewing copy, imported from another archive",
      .rendered = "Viewing copy, rendered in a browser",
      .as_rendered = "As rendered",
      .as_served = "As served",
      .screenshot = "Screenshot",
      .forwards = "This page forwards to another",
      .not_captured = "Not captured",
      .never_requested = "The capture did not ask for this address.",
      .no_web_address = "This is not the address of a web page.",
      .script_link = "This link ran a script. A viewing copy runs none.",
      .redirects_to = "Redirects to",
      .redirect_loop = "The redirects never end.",
      .not_shown = "This file was captured, but is not shown in a page.",
      .too_large = "This file was captured, but is too large for a viewing copy.",
      .original = "Its exact bytes are in the report at",
      .open = "Open the file",
      .close = "Close"};
  static constexpr ViewWords kKorean{
      .language = "ko",
      .report = "보고서",
      .fetched = "열람용 사본, 수집 시각",
      .confirmed = "열람용 사본, 변경 없음 확인 시각",
      .reused = "열람용 사본, 이번에 수집하지 않고 캐시에서 재사용함",
      .imported = "열람용 사본, 다른 아카이브에서 가져옴",
      .rendered = "열람용 사본, 브라우저 렌더링 시각",
      .as_rendered = "렌더링한 모습",
      .as_served = "서버가 보낸 모습",
      .screenshot = "스크린숏",
      .forwards = "이 페이지는 다른 페이지로 이동합니다",
      .not_captured = "수집되지 않음",
      .never_requested = "이번 수집에서 요청하지 않은 주소입니다.",
      .no_web_address = "웹 페이지 주소가 아닙니다.",
      .script_link = "스크립트를 실행하는 링크입니다. 열람용 사본은 스크립트를 실행하지 않습니다.",
      .redirects_to = "리디렉션 대상:",
      .redirect_loop = "리디렉션이 끝나지 않습니다.",
      .not_shown = "수집된 파일이지만 페이지 안에 표시하지 않습니다.",
      .too_large = "수집된 파일이지만 너무 커서 열람용 사본을 만들지 않았습니다.",
      .original = "보고서 안의 원본 위치:",
      .open = "파일 열기",
      .close = "닫기"};
  return language == "ko" ? kKorean : kEnglish;
}

}  // namespace sitekeep::report
