// A group follows the filter: it goes when all its cases do, and opens when some are picked out.

for (const members of document.querySelectorAll('.members')) {
  const group = members.closest('.group');
  const own = [...members.querySelectorAll('.case')];
  const followFilter = () => {
    const left = own.filter((element) => !element.hidden).length;
    group.hidden = left === 0;
    if (left > 0 && left < own.length) group.open = members.open = true;
  };
  new MutationObserver(followFilter).observe(members, { subtree: true, attributeFilter: ['hidden'] });
}
