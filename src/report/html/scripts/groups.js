// A case inside a group is out of sight, so the group opens when the case is asked for.

for (const members of document.querySelectorAll('.members')) {
  const group = members.closest('.group');
  const all = [...members.querySelectorAll('.case')];
  const reveal = (element) => {
    if (group.open && members.open) return;
    group.open = members.open = true;
    element.querySelector('summary').focus({ preventScroll: true });
    element.scrollIntoView();
  };
  const followFilter = () => {
    const shown = all.filter((element) => !element.hidden).length;
    group.hidden = shown === 0;
    if (shown > 0 && shown < all.length) group.open = members.open = true;
  };
  const observer = new MutationObserver((changes) => {
    const opened = changes.find((change) => change.attributeName === 'open' && change.target.open);
    if (opened) reveal(opened.target);
    if (changes.some((change) => change.attributeName === 'hidden')) followFilter();
  });
  all.forEach((element) => observer.observe(element, { attributeFilter: ['open', 'hidden'] }));
  all.filter((element) => element.open).forEach(reveal);
}
